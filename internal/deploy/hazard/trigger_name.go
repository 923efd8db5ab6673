package hazard

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source/lazy"
)

var (
	// triggerWords mark a trigger anywhere in a name. Each is one word, or two or three run together.
	triggerWords = strings.Fields(`version revision nonce trigger dummy hash codehash sourcehash digest checksum fingerprint timestamp sha256 md5
		random randomness bump redeploy rerun rebuild forceupdate forcerun forcedeploy forcerefresh forcenew forcechange cachebust cachebuster
		cachebusting lastupdate lastupdated lastmodified updateme changeme updatetoken buildid buildnumber deploymentid deployid deploytime
		deploymenttime runid commitid commitsha gitcommit gitsha`)
	// triggerNames are too common to count as a part of a longer name.
	triggerNames = strings.Fields(`rev build release serial salt force update updated refresh run date time sha etag uuid generation iteration commit`)
	// settingWords end the name of a setting that is only about a trigger word: HashAlgorithm, TriggerArn, RandomPasswordLength.
	settingWords = strings.Fields(`algorithm arn attribute bucket column enabled field format length name path prefix repo repository table type url`)
)

var wordPattern = lazy.NewRegexp(`[A-Z]?[a-z][a-z0-9]*|[A-Z][A-Z0-9]*|[0-9]+`)

// wordsOf splits a name in any case convention: "APIVersion2" gives api and version.
func wordsOf(name string) []string {
	var words []string
	for rest := name; ; {
		at := wordPattern.FindStringIndex(rest)
		if at == nil {
			return words
		}
		start, end := at[0], at[1]
		if isAcronym := end < len(rest) && rest[end] >= 'a' && rest[end] <= 'z' && end-start > 1; isAcronym {
			end-- // its last capital starts the next word
		}
		word := strings.ToLower(rest[start:end])
		if !slices.Contains(triggerWords, word) {
			word = strings.TrimRight(word, "0123456789")
		}
		words, rest = append(words, word), rest[end:]
	}
}

// isTriggerName reports whether a name says that its value is there to be bumped.
func isTriggerName(name string) bool {
	words := wordsOf(name)
	switch {
	case len(words) == 0:
		return false
	case len(words) == 1 && slices.Contains(triggerNames, words[0]), words[0] == "dummy":
		return true
	case slices.Contains(settingWords, words[len(words)-1]), strings.Join(words, "") == "hashkey":
		return false
	}
	for i := range words {
		for j := i + 1; j <= min(i+3, len(words)); j++ {
			if slices.Contains(triggerWords, strings.Join(words[i:j], "")) {
				return true
			}
		}
	}
	return false
}
