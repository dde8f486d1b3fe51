export type Kind = "string" | "number" | "bool" | "list" | "map" | "listOrMap";

/** The names of a body's arguments by their kind. Lists and maps hold strings. */
export interface Settings extends Readonly<Partial<Record<Kind, readonly string[]>>> {
  readonly objects?: Readonly<Record<string, Settings>>;
  /** Each may be written once. */
  readonly blocks?: Readonly<Record<string, Settings>>;
}

/** What either engine takes. None is required, since `-backend-config` or the environment may give it. */
// biome-ignore format: a table
export const BACKENDS = {
  azurerm: {
    string: [
      "access_key", "ado_pipeline_service_connection_id", "client_certificate", "client_certificate_password",
      "client_certificate_path", "client_id", "client_id_file_path", "client_secret", "client_secret_file_path",
      "container_name", "endpoint", "environment", "key", "metadata_host", "msi_endpoint", "oidc_request_token",
      "oidc_request_url", "oidc_token", "oidc_token_file_path", "resource_group_name", "sas_token",
      "storage_account_name", "subscription_id", "tenant_id",
    ],
    number: ["timeout_seconds"],
    bool: [
      "lookup_blob_endpoint", "snapshot", "use_aks_workload_identity", "use_azuread_auth", "use_cli", "use_msi",
      "use_oidc",
    ],
  },
  consul: {
    string: ["access_token", "address", "ca_file", "cert_file", "datacenter", "http_auth", "key_file", "path", "scheme"],
    bool: ["gzip", "lock"],
  },
  cos: {
    string: [
      "acl", "bucket", "cam_role_name", "domain", "endpoint", "key", "prefix", "profile", "region", "secret_id",
      "secret_key", "security_token", "shared_credentials_dir",
    ],
    bool: ["accelerate", "encrypt"],
    blocks: {
      assume_role: { string: ["external_id", "policy", "role_arn", "session_name"], number: ["session_duration"] },
    },
  },
  gcs: {
    string: [
      "access_token", "bucket", "credentials", "encryption_key", "impersonate_service_account", "kms_encryption_key",
      "prefix", "storage_custom_endpoint", "universe_domain",
    ],
    list: ["impersonate_service_account_delegates"],
  },
  http: {
    string: [
      "address", "client_ca_certificate_pem", "client_certificate_pem", "client_private_key_pem", "lock_address",
      "lock_method", "password", "unlock_address", "unlock_method", "update_method", "username",
    ],
    number: ["retry_max", "retry_wait_max", "retry_wait_min"],
    bool: ["skip_cert_verification"],
    map: ["headers"],
  },
  kubernetes: {
    string: [
      "client_certificate", "client_key", "cluster_ca_certificate", "config_context", "config_context_auth_info",
      "config_context_cluster", "config_path", "host", "namespace", "password", "proxy_url", "secret_suffix", "token",
      "username",
    ],
    bool: ["in_cluster_config", "insecure", "load_config_file"],
    list: ["config_paths"],
    map: ["labels"],
    blocks: { exec: { string: ["api_version", "command"], list: ["args"], map: ["env"] } },
  },
  local: { string: ["path", "workspace_dir"] },
  oci: {
    string: [
      "auth", "bucket", "config_file_profile", "fingerprint", "key", "kms_key_id", "namespace", "private_key",
      "private_key_password", "private_key_path", "region", "sse_customer_algorithm", "sse_customer_key",
      "sse_customer_key_sha256", "tenancy_ocid", "user_ocid", "workspace_key_prefix",
    ],
  },
  oss: {
    string: [
      "access_key", "acl", "assume_role_policy", "assume_role_role_arn", "assume_role_session_name", "bucket",
      "ecs_role_name", "endpoint", "key", "prefix", "profile", "region", "secret_key", "security_token",
      "shared_credentials_file", "sts_endpoint", "tablestore_endpoint", "tablestore_instance_name", "tablestore_table",
    ],
    number: ["assume_role_session_expiration"],
    bool: ["encrypt"],
    blocks: { assume_role: { string: ["policy", "role_arn", "session_name"], number: ["session_expiration"] } },
  },
  pg: {
    string: ["conn_str", "index_name", "schema_name", "table_name"],
    bool: ["skip_index_creation", "skip_schema_creation", "skip_table_creation"],
  },
  remote: {
    string: ["hostname", "organization", "token"],
    blocks: { workspaces: { string: ["name", "prefix"] } },
  },
  s3: {
    string: [
      "access_key", "acl", "assume_role_policy", "bucket", "custom_ca_bundle", "dynamodb_endpoint", "dynamodb_table",
      "ec2_metadata_service_endpoint", "ec2_metadata_service_endpoint_mode", "endpoint", "external_id", "http_proxy",
      "https_proxy", "iam_endpoint", "key", "kms_key_id", "no_proxy", "profile", "region", "retry_mode", "role_arn",
      "secret_key", "session_name", "shared_credentials_file", "sse_customer_key", "sts_endpoint", "sts_region",
      "token", "workspace_key_prefix",
    ],
    number: ["assume_role_duration_seconds", "max_retries"],
    bool: [
      "encrypt", "force_path_style", "insecure", "skip_credentials_validation", "skip_metadata_api_check",
      "skip_region_validation", "skip_requesting_account_id", "skip_s3_checksum", "use_dualstack_endpoint",
      "use_fips_endpoint", "use_lockfile", "use_path_style",
    ],
    list: [
      "allowed_account_ids", "assume_role_policy_arns", "assume_role_transitive_tag_keys", "forbidden_account_ids",
      "shared_config_files", "shared_credentials_files",
    ],
    map: ["assume_role_tags", "lock_tags", "state_tags"],
    objects: {
      assume_role: {
        string: ["duration", "external_id", "policy", "role_arn", "session_name", "source_identity"],
        list: ["policy_arns", "transitive_tag_keys"],
        map: ["tags"],
      },
      assume_role_with_web_identity: {
        string: ["duration", "policy", "role_arn", "session_name", "web_identity_token", "web_identity_token_file"],
        list: ["policy_arns"],
      },
      endpoints: { string: ["dynamodb", "iam", "s3", "sso", "sts"] },
    },
  },
} as const satisfies Record<string, Settings>;

export const CLOUD = {
  string: ["hostname", "organization", "token"],
  blocks: { workspaces: { string: ["name", "project"], listOrMap: ["tags"] } },
} as const satisfies Settings;
