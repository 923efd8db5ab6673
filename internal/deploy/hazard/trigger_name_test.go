package hazard

import (
	"strings"
	"testing"
)

func TestTriggerNames(t *testing.T) {
	for want, names := range map[bool]string{
		true: `dummyForUpdate Version Revision Nonce ForceUpdate force_update FORCE_UPDATE forceupdate Trigger UpdateTrigger Random RandomInput
			codeHash codehash CodeSha256 SHA256 APIVersion Version2 BuildID CommitId GitCommit Commit DummyName`,
		false: `CodeCommitRepo CodeCommitBranch Conversion VersioningEnabled Versioning HashKey HashAlgorithm Hashtag TriggerArn
			RandomPasswordLength Bumper BuildProject RunTime Name _`,
	} {
		for name := range strings.FieldsSeq(names) {
			if isTriggerName(name) != want {
				t.Errorf("%s (%q): want %v", name, wordsOf(name), want)
			}
		}
	}
}
