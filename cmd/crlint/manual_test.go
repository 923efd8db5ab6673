package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	repositoryRoot = "../.."
	// Pages that are shown outside the repository, such as the extension's, link to it by this address.
	repositoryURL = "https://github.com/crlint/crlint/blob/main/"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	inlineCode  = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestManualLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, target := range linksOf(t, page) {
			file, anchor, _ := strings.Cut(target, "#")
			if _, err := os.Stat(filepath.Join(repositoryRoot, file)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, file)
			} else if anchor != "" && !anchorsOf(t, file)[anchor] {
				t.Errorf("%s links to %s, but that page has no such heading", page, target)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	listed := map[string]bool{}
	for _, target := range linksOf(t, "README.md") {
		listed[target] = true
	}
	for _, page := range manualPages(t) {
		if strings.HasPrefix(page, "docs/") && !listed[page] {
			t.Errorf("README.md does not link to %s", page)
		}
	}
}

// manualPages returns the paths of the pages from the root of the repository.
func manualPages(t *testing.T) []string {
	t.Helper()
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "editors/*/README.md", "examples/*.md"} {
		files, err := filepath.Glob(filepath.Join(repositoryRoot, pattern))
		if err != nil || len(files) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, file := range files {
			pages = append(pages, strings.TrimPrefix(filepath.ToSlash(file), repositoryRoot+"/"))
		}
	}
	return pages
}

// linksOf returns the page's links into the repository, as paths from its root with their anchors.
func linksOf(t *testing.T, page string) []string {
	t.Helper()
	var targets []string
	for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(proseOf(t, page), ""), -1) {
		switch target := match[1]; {
		case strings.HasPrefix(target, repositoryURL):
			targets = append(targets, strings.TrimPrefix(target, repositoryURL))
		case strings.HasPrefix(target, "#"):
			targets = append(targets, page+target)
		case !strings.Contains(target, "://"):
			targets = append(targets, path.Join(path.Dir(page), target))
		}
	}
	return targets
}

// anchorsOf returns the anchors that GitHub gives to the page's headings.
func anchorsOf(t *testing.T, page string) map[string]bool {
	t.Helper()
	anchors := map[string]bool{}
	for _, match := range heading.FindAllStringSubmatch(proseOf(t, page), -1) {
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		anchor := name
		for n := 1; anchors[anchor]; n++ {
			anchor = fmt.Sprintf("%s-%d", name, n)
		}
		anchors[anchor] = true
	}
	return anchors
}

func proseOf(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repositoryRoot, page))
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(strings.ReplaceAll(string(text), "\r\n", "\n"), "")
}
