vim.lsp.config("crlint", {
  cmd = { "crlint", "lsp" },
  filetypes = { "yaml", "json", "python", "javascript", "typescript", "go" },
  root_markers = { ".crlint.yaml", ".git", "cdk.json" },
})
vim.lsp.enable("crlint")
