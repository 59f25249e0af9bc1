//! libpq's parameters, taken from the connection string, then a service file, then environment variables.

use std::collections::BTreeMap;
use std::env;

use super::libpq_files;

const VARIABLES: &[(&str, &str)] = &[
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("dbname", "PGDATABASE"),
    ("gssencmode", "PGGSSENCMODE"),
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
    ("min_protocol_version", "PGMINPROTOCOLVERSION"),
    ("options", "PGOPTIONS"),
    ("passfile", "PGPASSFILE"),
    ("password", "PGPASSWORD"),
    ("port", "PGPORT"),
    ("require_auth", "PGREQUIREAUTH"),
    ("requirepeer", "PGREQUIREPEER"),
    ("service", "PGSERVICE"),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("sslcert", "PGSSLCERT"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("sslkey", "PGSSLKEY"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslsni", "PGSSLSNI"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("user", "PGUSER"),
];

const WITHOUT_A_VARIABLE: &[&str] = &[
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "replication",
    "scram_client_key",
    "scram_server_key",
    "tcp_user_timeout",
];

/// These parameters are ignored. The store sets `application_name` itself, to find dead nodes' sessions.
const IGNORED: &[&str] = &[
    "application_name",
    "client_encoding",
    "fallback_application_name",
    "gssdelegation",
    "gsslib",
    "krbsrvname",
    "max_protocol_version",
    "oauth_client_id",
    "oauth_client_secret",
    "oauth_issuer",
    "oauth_scope",
    "sslcompression",
    "sslkeylogfile",
    "sslpassword",
];

/// Each entry is a parameter, its supported values, and the advice to give for any other value.
const PARTLY_SUPPORTED: &[(&str, &[&str], &str)] = &[
    ("gssencmode", &["disable", "prefer"], "use sslmode=verify-full in its place"),
    ("min_protocol_version", &["3.0"], "leave it out"),
    ("replication", &["0", "false", "no", "off"], "leave it out"),
    ("require_auth", &[], "use channel_binding=require, which insists on SCRAM over TLS"),
    ("requirepeer", &[], "leave it out, and keep the socket in a folder that only the database can write to"),
    ("scram_client_key", &[], "give a password"),
    ("scram_server_key", &[], "give a password"),
    ("sslcertmode", &["allow", "disable"], "leave it out"),
    ("target_session_attrs", &["any", "primary", "read-write", "prefer-standby"], "games need read-write"),
];

#[derive(Default)]
pub(super) struct Parameters(BTreeMap<&'static str, String>);

impl Parameters {
    /// `None` if the parameter is unset or empty. An empty value is not replaced from the environment.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        self.0.extend(normalize(key, value)?);
        Ok(())
    }

    pub(super) fn set_default(&mut self, key: &str, value: &str) -> Result<(), String> {
        normalize(key, value)?.map(|(key, value)| self.0.entry(key).or_insert(value));
        Ok(())
    }

    pub(super) fn fill_from_environment(&mut self) -> Result<(), String> {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        if let Some(service) = self.get("service").map(str::to_owned).or_else(|| variable("PGSERVICE")) {
            for (key, value) in libpq_files::service(&service)? {
                self.set_default(&key, &value).map_err(|why| format!("in the service {service:?}, {why}"))?;
            }
        }
        for &(key, name) in VARIABLES.iter().chain(&[("requiressl", "PGREQUIRESSL")]) {
            variable(name).map_or(Ok(()), |value| self.set_default(key, &value))?;
        }
        Ok(())
    }

    pub(super) fn reject_unsupported(&self) -> Result<(), String> {
        for (key, supported, remedy) in PARTLY_SUPPORTED {
            if self.get(key).is_some_and(|value| !supported.contains(&value)) {
                let which = if supported.is_empty() { "" } else { "this value of " };
                return Err(format!("{which}{} is not supported; {remedy}", describe_key(key)));
            }
        }
        Ok(())
    }

    pub(super) fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, String> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
        chosen.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            format!("{} must be one of {}", describe_key(key), names.join(", "))
        })
    }

    /// `None` if the parameter is unset. `Some(None)` if it is zero or less, which means no limit.
    pub(super) fn number(&self, key: &str) -> Result<Option<Option<u64>>, String> {
        let number = self.get(key).map(|value| value.trim().parse::<i32>()).transpose();
        let number = number.map_err(|_| format!("{} must be a whole number", describe_key(key)))?;
        Ok(number.map(|number| u64::try_from(number).ok().filter(|&number| number > 0)))
    }
}

/// Validates a parameter, and returns its standard name and its value. `None` if it is to be ignored.
fn normalize(key: &str, value: &str) -> Result<Option<(&'static str, String)>, String> {
    let (key, value) = match key {
        "requiressl" => ("sslmode", if value.starts_with('1') { "require" } else { "prefer" }),
        "keepalives_retries" => ("keepalives_count", value),
        _ if IGNORED.contains(&key) => return Ok(None),
        _ => (key, value),
    };
    let mut known = VARIABLES.iter().map(|(key, _)| key).chain(WITHOUT_A_VARIABLE);
    let key =
        *known.find(|known| **known == key).ok_or_else(|| format!("{key:?} is not a parameter of libpq"))?;
    // Reject a password inside another value, as in `user= password=secret`, because other values get logged.
    if key != "password" && (value.contains("password=") || value.contains("://")) {
        return Err(format!(
            "{} has a password or a URL in it; look for a missing value or separator",
            describe_key(key)
        ));
    }
    Ok(Some((key, value.to_owned())))
}

/// A parameter's name for error messages, with its environment variable's name if that variable is set.
fn describe_key(key: &str) -> String {
    match VARIABLES.iter().find(|&&(known, name)| known == key && env::var_os(name).is_some()) {
        Some((_, name)) => format!("{key} (or {name})"),
        None => key.to_owned(),
    }
}
