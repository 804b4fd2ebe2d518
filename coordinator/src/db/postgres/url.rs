//! libpq's URLs. They may name several hosts or a socket's folder, which sqlx does not read by itself.

use std::fmt;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use url::Url;

use crate::{Error, Result};

/// sqlx reads these.
const PASSED_ON: [&str; 14] = [
    "sslmode",
    "ssl-mode",
    "sslrootcert",
    "ssl-root-cert",
    "ssl-ca",
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
    "dbname",
    "user",
    "password",
    "application_name",
];
/// semsweep chooses these itself: it looks for the server that takes writes, and its deadlines follow from the lease.
const CHOSEN_HERE: [&str; 10] = [
    "target_session_attrs",
    "load_balance_hosts",
    "connect_timeout",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_count",
    "tcp_user_timeout",
    "client_encoding",
    "fallback_application_name",
];

#[derive(Clone)]
pub struct PostgresUrl {
    /// Without the user and the password.
    shown: String,
    /// One for each host, in the order in which they are tried.
    pub(super) servers: Vec<PgConnectOptions>,
}

#[derive(Clone, Default)]
struct Host {
    /// Or a socket's folder. Empty for libpq's default.
    name: String,
    port: String,
}

fn invalid(why: impl fmt::Display) -> Error {
    Error::Invalid(format!("the database's URL is not valid ({why}); write postgres://user@host:port/name"))
}

impl PostgresUrl {
    /// `text` is what follows `postgres://`.
    pub(in crate::db) fn parse(text: &str) -> Result<Self> {
        let (authority, rest) = text.split_at(text.find(['/', '?']).unwrap_or(text.len()));
        let (user, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut hosts: Vec<Host> = hosts.split(',').map(Host::parse).collect();

        let mut others = Vec::new();
        let (mut names, mut ports) = (None, None);
        for (key, value) in url::form_urlencoded::parse(query.as_bytes()).into_owned() {
            match key.as_str() {
                "host" | "hostaddr" => names = Some(value),
                "port" => ports = Some(value),
                key if PASSED_ON.contains(&key) || key.starts_with("options") => others.push((key.to_owned(), value)),
                key if CHOSEN_HERE.contains(&key) => {}
                "gssencmode" | "channel_binding" if value != "require" => {}
                key => return Err(invalid(format!("semsweep's Postgres client has no setting {key:?}"))),
            }
        }
        if hosts.iter().all(|host| host.name.is_empty()) {
            names = names.or_else(|| std::env::var("PGHOST").ok());
        }
        if let Some(names) = names {
            let port = hosts[0].port.clone();
            hosts = names.split(',').map(|name| Host { name: name.into(), port: port.clone() }).collect();
        }
        if let Some(ports) = ports {
            set_ports(&mut hosts, &ports)?;
        }
        let servers = hosts.iter().map(|host| host.options(user, path, &others)).try_collect()?;
        Ok(Self { shown: format!("postgres://{}{path}", hosts.iter().join(",")), servers })
    }
}

/// One port for all hosts, or one for each.
fn set_ports(hosts: &mut [Host], ports: &str) -> Result<()> {
    let ports = ports.split(',').collect_vec();
    if ports.len() != 1 && ports.len() != hosts.len() {
        return Err(invalid(format!("it has {} ports for {} hosts", ports.len(), hosts.len())));
    }
    for (host, port) in hosts.iter_mut().zip(ports.into_iter().cycle()) {
        host.port = port.into();
    }
    Ok(())
}

impl Host {
    fn parse(text: &str) -> Self {
        let (name, port) = text.rsplit_once(':').filter(|_| !text.ends_with(']')).unwrap_or((text, ""));
        let name = percent_decode_str(name.trim_matches(['[', ']'])).decode_utf8_lossy();
        Self { name: name.into(), port: port.into() }
    }

    fn options(&self, user: &str, path: &str, others: &[(String, String)]) -> Result<PgConnectOptions> {
        let mut url = Url::parse(&format!("postgres://{user}localhost{path}")).map_err(invalid)?;
        url.query_pairs_mut().extend_pairs(others);
        let default = PgConnectOptions::new_without_pgpass();
        url.query_pairs_mut().append_pair("host", if self.name.is_empty() { default.get_host() } else { &self.name });
        if !self.port.is_empty() {
            // The text is not shown: in a URL whose password has a `/`, it is that password's start.
            self.port.parse::<u16>().map_err(|_| invalid("invalid port number"))?;
            url.query_pairs_mut().append_pair("port", &self.port);
        }
        let options = PgConnectOptions::from_url(&url).map_err(invalid)?;
        // PgBouncer refuses a client that sets this at its start. Numbers travel as binary, so it changes nothing.
        Ok(options.extra_float_digits(None).disable_statement_logging())
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.contains(':') {
            true => write!(f, "[{}]", self.name)?,
            false => f.write_str(&self.name.replace('/', "%2F"))?,
        }
        if self.port.is_empty() { Ok(()) } else { write!(f, ":{}", self.port) }
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn servers(text: &str) -> String {
        let place = |server: &PgConnectOptions| {
            let host = server.get_socket().map_or(server.get_host().into(), |folder| folder.display().to_string());
            format!("{} {host} {} {}", server.get_username(), server.get_port(), server.get_database().unwrap())
        };
        PostgresUrl::parse(text).map_or_else(|error| error.to_string(), |url| url.servers.iter().map(place).join("; "))
    }

    #[test]
    fn hosts_are_read_as_libpq_reads_them() {
        assert_eq!(servers("ada:p%40ss@a:1,[::1]:2/lab?target_session_attrs=read-write"), "ada a 1 lab; ada ::1 2 lab");
        assert_eq!(servers("ada@/lab?host=/run/pg&port=7"), "ada /run/pg 7 lab");
        assert_eq!(servers("ada@%2Frun%2Fpg:7/lab"), "ada /run/pg 7 lab");
        assert_eq!(servers("?host=a,b&port=1,2&user=ada&dbname=lab"), "ada a 1 lab; ada b 2 lab");
    }

    #[test]
    fn what_would_be_ignored_is_refused_without_the_password() {
        assert!(servers("a/lab?channel_binding=require").contains("no setting \"channel_binding\""));
        assert!(servers("?host=a,b,c&port=1,2").contains("2 ports for 3 hosts"));
        let refusal = servers("ada:sec/ret@a/lab");
        assert!(refusal.contains("not valid") && !refusal.contains("sec"), "{refusal}");
    }
}
