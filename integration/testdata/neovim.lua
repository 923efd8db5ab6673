-- Drives Neovim's own client as a user would. No buffer is saved.

local function await(codes)
  local function shown()
    return vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(0))
  end
  assert(vim.wait(60000, function() return vim.deep_equal(shown(), codes) end, 10), "the diagnostics are " .. vim.inspect(shown()))
  return vim.diagnostic.get(0)[1]
end

local function apply(diagnostic, title)
  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
end

local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n") end

-- A handler, while its template is closed.
vim.cmd.edit("seeder/index.py")
vim.api.nvim_buf_set_lines(0, 4, 4, false, { '    if event["RequestType"] == "Delete":', "        return" })
local found = await({ "missing-response" })
assert(found.lnum == 5 and #found.user_data.lsp.relatedInformation > 1, vim.inspect(found))
apply(found, "Suppress")
await({})
assert(text():find("# crlint:ignore missing-response", 1, true), text())

vim.cmd.edit("stack.yaml")
found = await({ "missing-service-timeout" })
apply(found, "Set ServiceTimeout")
await({})
assert(text():find("ServiceTimeout: %d+"), text())

local hover = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 60000)
assert(vim.inspect(hover):find("Seed (Custom::Seed)", 1, true), vim.inspect(hover))

print("all steps passed")
