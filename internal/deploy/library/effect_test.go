package library

import "testing"

func TestEffectOf(t *testing.T) {
	for want, operations := range map[Effect][]string{
		Reads:      {"describe_stacks", "GetObject", "batch_get_item", "listObjectsV2", "invoke_model", "waitUntilBucketExists"},
		Notifies:   {"publish", "send_message", "PutMetricData", "put_events"},
		Creates:    {"create_bucket", "put_object", "PutItem", "upload_file", "publish_layer_version"},
		Configures: {"put_bucket_notification_configuration", "update_service", "putObjectLockConfiguration", "set_identity_notification_topic"},
		Removes:    {"delete_object", "BatchDeleteImage", "adminDeleteUser", "schedule_key_deletion", "DeregisterImage"},
		Runs:       {"invoke", "start_build", "send_command", "ExecuteStatement"},
	} {
		for _, operation := range operations {
			if got := EffectOf(operation); got != want {
				t.Errorf("%s: got effect %d, want %d", operation, got, want)
			}
		}
	}
}
