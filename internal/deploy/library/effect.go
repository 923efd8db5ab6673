package library

import (
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/aws/api"
	"github.com/crlint/crlint/internal/aws/iam"
)

// An Effect is what a call does to the world.
type Effect int

// The effects.
const (
	Reads      Effect = iota
	Notifies          // sends a message or a metric
	Creates           // adds something, or writes content
	Configures        // overwrites a setting, which can also be a way to undo one
	Removes
	Runs // has other code do something
)

// Changes reports whether a call with this effect can leave something different behind.
func (e Effect) Changes() bool { return e != Reads && e != Notifies }

// effects maps the first one or two words of an operation to its effect. Others create.
var effects = sync.OnceValue(func() map[string]Effect {
	all := map[string]Effect{}
	for effect, verbs := range map[Effect]string{
		Reads: `get list describe head query scan search lookup check validate test simulate estimate filter select
			download wait waiter paginate assume decode decrypt encrypt generate detect load reload read view preview poll discover
			retrieve resolve is exists count fetch find next converse sign receive has invoke_model invoke_endpoint start_query`,
		Notifies: `publish send signal notify post put_events put_metric_data put_log put_record put_records put_job`,
		Creates:  `put_object put_item publish_version publish_layer put_image write_records`,
		Configures: `put set update modify change replace patch enable resume restore apply write edit configure move
			batch_write`,
		Removes: `delete del remove terminate destroy deregister detach disassociate disable revoke unsubscribe untag unassign
			purge release reset stop cancel drop empty clear deactivate deprovision retire close leave abort withdraw
			uninstall unlink unshare unregister undeploy unpeer suspend erase wipe disconnect decommission deprecate rm rb
			truncate teardown schedule_key dissociate ungroup unmonitor unlabel reject decline deauthorize disallow
			discard dispose dismiss evict expire forget flush drain shutdown`,
		Runs: `invoke execute exec run start send_command`,
	} {
		for verb := range strings.FieldsSeq(verbs) {
			all[verb] = effect
		}
	}
	return all
})

// EffectOf judges an operation by its name, in any case style.
func EffectOf(name string) Effect {
	words := splitWords(name)
	if len(words) > 1 && (words[0] == "batch" || words[0] == "admin" || words[0] == "force" || words[0] == "transact") {
		words = words[1:]
	}
	// put_object writes content; put_object_acl and put_object_lock_configuration configure.
	if len(words) > 2 && words[0] == "put" && words[1] == "object" && words[2] != "with" {
		return Configures
	}
	for n := min(len(words), 3); n > 0; n-- {
		if effect, ok := effects()[strings.Join(words[:n], "_")]; ok {
			return effect
		}
	}
	return Creates
}

// effectOfOperation corrects the guess from a call's name with what the tables say of its operation.
func effectOfOperation(operation *api.Operation, guessed Effect) Effect {
	if guessed != Creates {
		return guessed
	}
	if own := EffectOf(operation.Name); own != Creates {
		return own
	}
	switch action := iam.OwnAction(operation); {
	case operation.HTTPMethod == "DELETE":
		return Removes
	case operation.ReadOnly, operation.Paginated, action != nil && action.Level == "List":
		return Reads
	}
	return Creates
}

// EffectOfCall judges the call of an AwsCustomResource.
func EffectOfCall(service, action string) Effect {
	if operation := api.ForCustomResource(service, action).Operation; operation != nil {
		return effectOfOperation(operation, EffectOf(action))
	}
	return EffectOf(action)
}

// mentionsRemoval reports whether a command or statement holds a word that removes.
func mentionsRemoval(text string) bool {
	for _, word := range splitWords(text) {
		switch word {
		case "delete", "drop", "rm", "rb", "uninstall", "destroy", "remove", "truncate", "revoke", "terminate", "purge",
			"deregister", "unregister", "teardown":
			return true
		}
	}
	return false
}

// splitWords splits snake_case, camelCase and prose into lower-case words.
func splitWords(text string) []string {
	var words []string
	start, previous := -1, ' '
	for i, r := range text + " " {
		if start >= 0 && (!unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words, start = append(words, strings.ToLower(text[start:i])), -1
		}
		if start < 0 && unicode.IsLetter(r) {
			start = i
		}
		previous = r
	}
	return words
}
