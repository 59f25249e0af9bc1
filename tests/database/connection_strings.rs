use std::net::{TcpListener, TcpStream};

use super::Outcome::*;
use super::*;

const ROLES: &str = r"
    CREATE ROLE tls SUPERUSER LOGIN;
    CREATE ROLE plain SUPERUSER LOGIN;
    CREATE ROLE certified SUPERUSER LOGIN;
    CREATE ROLE ada SUPERUSER LOGIN PASSWORD 'mellon';
    CREATE ROLE odd SUPERUSER LOGIN PASSWORD '/mellon@:''\ &%é';
    CREATE ROLE raw SUPERUSER LOGIN PASSWORD 'a?b#c:+mellon';
    CREATE ROLE at SUPERUSER LOGIN PASSWORD 'a@mellon';";

const PG_HBA: &str = "
    local     all all                       trust
    hostssl   all tls             127.0.0.1/32 trust
    hostnossl all plain           127.0.0.1/32 trust
    hostssl   all certified       127.0.0.1/32 cert
    host      all ada,odd,raw,at  127.0.0.1/32 scram-sha-256
    host      all torchbound      127.0.0.1/32 trust
";

type Case = (&'static str, &'static str, Outcome);

const TLS: Outcome = Both("tls postgres TLSv1.3");
const ADA: Outcome = Both("ada postgres TLSv1.3");
const EITHER: Outcome = Both("torchbound postgres TLSv1.3");
const SOCKET: Outcome = Both("ada postgres socket");

#[rustfmt::skip]
const ENCRYPTION: &[Case] = &[
    ("", "postgres://tls@{server}/postgres", TLS),
    ("", "postgres://tls@{server}/postgres?sslmode=allow", TLS),
    ("", "postgres://torchbound@{server}/postgres?sslmode=prefer", EITHER),
    ("", "postgres://torchbound@{server}/postgres?sslmode=allow", Both("torchbound postgres plain")),
    ("", "postgres://plain@{server}/postgres", Both("plain postgres plain")),
    ("", "postgres://tls@{server}/postgres?sslmode=disable", Neither("no encryption")),
    ("PGSSLMODE=require PGSSLROOTCERT=root.crt", "postgres://tls@{server}/postgres", TLS),
    ("PGSSLMODE=require PGSSLROOTCERT=root.crt", "postgres://plain@{server}/postgres", Neither("pg_hba.conf")),
    ("PGSSLMODE=require", "postgres://tls@{server}/postgres", OnlyPsql("sslrootcert=FILE")),
    ("PGREQUIRESSL=1", "postgres://tls@{server}/postgres", OnlyPsql("sslrootcert=FILE")),
    ("", "postgres://plain@{server}/postgres?sslrootcert=root.crt", OnlyPsql("pg_hba.conf")),
    ("HOME=home", "postgres://tls@{server}/postgres?sslmode=verify-full", TLS),
    ("HOME=home", "postgres://tls@other.test/postgres?hostaddr=127.0.0.1&sslmode=verify-ca", TLS),
    ("HOME=home", "postgres://tls@other.test/postgres?hostaddr=127.0.0.1&sslmode=verify-full", Neither("another name")),
    ("SSL_CERT_FILE=root.crt", "host=other.test hostaddr=127.0.0.1 user=tls sslmode=verify-ca", Neither("another name")),
    ("", "postgres://tls@{server}/postgres?ssl_max_protocol_version=TLSv1.2", Both("tls postgres TLSv1.2")),
    ("", "postgres://certified@{server}/postgres?sslcert=client.crt&sslkey=client.key", Both("certified postgres TLSv1.3")),
    ("HOME=home", "postgres://certified@{server}/postgres", Both("certified postgres TLSv1.3")),
    ("", "postgres://certified@{server}/postgres", Neither("client certificate")),
    ("", "postgres://ada:mellon@{server}/postgres?channel_binding=require", ADA),
    ("PGCHANNELBINDING=require", "postgres://tls@{server}/postgres", Neither("channel binding")),
    ("PGGSSENCMODE=require", "postgres://tls@{server}/postgres", Neither("gssencmode (or PGGSSENCMODE) is not supported")),
    ("HOME=home", "postgres://tls@{server}/postgres?sslmode=verify-full&sslcrl=none", OnlyPsql("revocation")),
    ("", "postgres://tls@{server}/postgres?requirepeer=postgres", TLS),
    ("", "postgres://tls@{server}/postgres?sslmode=on", Neither("must be one of disable, allow")),
];

#[rustfmt::skip]
const HOSTS: &[Case] = &[
    ("", "postgres://ada@/postgres?host={socket}", SOCKET),
    ("", "postgresql://ada@{encoded socket}:{port}/postgres?sslmode=verify-full&sslrootcert=none", SOCKET),
    ("PGHOST={socket} PGUSER=ada PGDATABASE=postgres", "postgres://", SOCKET),
    ("PGHOST={socket} PGUSER=ada", "postgres", SOCKET),
    ("", "postgres://ada@/?host={socket}", Neither("database \"ada\" does not exist")),
    ("", "postgres://tls@{dead},{server}/postgres", TLS),
    ("", "postgres://tls@{hung},{server}/postgres?connect_timeout=2", TLS),
    ("", "postgres://tls@{dead},{dead}/postgres", Neither("refused")),
    ("", "postgres://torchbound@{standby},{server}/postgres?target_session_attrs=read-write", EITHER),
    ("", "postgres://torchbound@{standby}/postgres", OnlyPsql("read-only")),
    ("", "host=127.0.0.1,127.0.0.1 port=1,2,3", Neither("one port")),
    ("PGUSER=plain PGHOST={socket}", "host = 127.0.0.1 user='tls' dbname=postgres", TLS),
    ("HOME=home PGUSER=plain", "service=games", TLS),
    ("PGSERVICEFILE=home/.pg_service.conf PGSERVICE=games", "user=torchbound", EITHER),
    ("", "service=none", Neither("no service file has [none]")),
    ("", "user=tls dbname=postgres application_name=x client_encoding=UTF8 gssencmode=disable keepalives_count=3 \
          keepalives_idle=9 tcp_user_timeout=9000 sslcompression=0 sslsni=0 options='-c work_mem=8MB'", TLS),
    ("", "postgres://tls@{server}/postgres?pool_size=3", Neither("\"pool_size\" is not a parameter")),
];

#[rustfmt::skip]
const PASSWORDS: &[Case] = &[
    ("PGPASSWORD=mellon", "postgres://ada@{server}/postgres", ADA),
    ("PGPASSWORD=wrong", "postgres://ada@{server}/postgres?password=mellon", ADA),
    ("HOME=home", "postgres://odd@{server}/postgres", Both("odd postgres TLSv1.3")),
    ("PGPASSFILE=home/.pgpass", "postgres://ada@{server}/postgres", ADA),
    ("PGPASSFILE=shared.pgpass", "postgres://ada@{server}/postgres", Neither("mode 0600")),
    ("", "postgres://odd:%2Fmellon%40%3A'%5C%20%26%25%C3%A9@{server}/postgres", Both("odd postgres TLSv1.3")),
    ("", r"user=odd dbname=postgres password='/mellon@:\'\\ &%é'", Both("odd postgres TLSv1.3")),
    ("", "postgres://raw:a?b#c:+mellon@{server}/postgres", Both("raw postgres TLSv1.3")),
    ("", "postgres://at@{server}/postgres?password=a@mellon", Both("at postgres TLSv1.3")),
    ("PGHOSTADDR=127.0.0.1", "postgres://at:a@mellon@{server}/postgres", OnlyOurs("at postgres TLSv1.3")),
    ("", "postgres://ada:not-mellon@{server}/postgres", Neither("password authentication failed")),
];

/// Malformed connection strings, each with a phrase expected in its error message. They are tried with
/// `PGHOSTADDR` set, so that a password mistaken for a host name is never sent to DNS.
const MALFORMED: &[(&str, &str)] = &[
    ("postgres://ada:/mellon@{server}/postgres", "%2F"),
    ("postgres://ada:{port}/mellon@{server}/postgres", "%2F"),
    ("postgres://ada:mellon/x@{server}/postgres", "%2F"),
    ("postgres://ada:x@mellon/mellon@{server}/postgres", "%2F"),
    ("postgres://ada:/x?mellon=x@{server}/postgres", "%2F"),
    ("postgres://ada:{port}/x?sslmode=require&sslrootcert=mellon@{server}/postgres", "%2F"),
    ("postgres://ada:mellon/postgres", "port"),
    ("postgres://{server}?password=x@mellon", "%40"),
    ("postgres://ada@{server}/postgres?password=x&mellon=x", "%26"),
    ("postgres://ada@{server}/postgres&password=mellon", "separator"),
    ("user=ada password=x mellon=x", "quotes"),
    ("user= password=mellon", "missing value"),
    ("dbname=postgres://ada:mellon@{server}", "URL"),
    ("jdbc:postgresql://{server}/postgres?password=mellon", "postgres://USER"),
    ("ada:mellon@{server}/postgres", "postgres://USER"),
];

#[test]
fn what_works_in_psql_works_here_and_no_password_is_printed() {
    let Some(mut comparison) = PsqlComparison::start() else { return };
    let (standby, hung) = (start_standby(), TcpListener::bind("127.0.0.1:0").unwrap());
    // Reserves a port that refuses connections: nothing can listen on an outgoing socket's local port.
    let dead = TcpStream::connect(hung.local_addr().unwrap()).unwrap();
    let encoded_socket = comparison.expand("{socket}").replace('/', "%2F");
    comparison.placeholders.extend([
        ("{standby}", standby.address().to_owned()),
        ("{hung}", hung.local_addr().unwrap().to_string()),
        ("{dead}", dead.local_addr().unwrap().to_string()),
        ("{encoded socket}", encoded_socket),
    ]);
    set_up_roles_and_files(&comparison);

    for &(variables, database, expected) in [ENCRYPTION, HOSTS, PASSWORDS].concat().iter() {
        comparison.check(variables, database, expected);
    }
    for &(database, remedy) in MALFORMED {
        comparison.check("PGHOSTADDR=127.0.0.1 PGUSER=tls", database, Neither(remedy));
    }
    // `{hung}` is a host that never answers. Skip the comparison with `psql`, which would wait for ever.
    let (session, log) = comparison.serve("", "postgres://tls@{hung},{server}/postgres");
    assert!(session.is_some(), "{log}");
    let (_, log) = comparison.serve("PGCONNECT_TIMEOUT=1", "postgres://tls@{hung}/postgres");
    assert!(log.contains("does not answer"), "{log}");
    comparison.finish();
}

fn start_standby() -> Postgres {
    let standby = Postgres::start().unwrap();
    standby.control("stop");
    fs::write(standby.folder().join("data/standby.signal"), "").unwrap();
    standby.control("start");
    standby
}

fn set_up_roles_and_files(comparison: &PsqlComparison) {
    comparison.openssl(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=certified -keyout client.key -out client.crt",
    );
    comparison.sql(ROLES);
    comparison.sql("ALTER SYSTEM SET ssl_ca_file = 'clients.crt'");
    comparison.reconfigure(&[("pg_hba.conf", PG_HBA), ("clients.crt", &comparison.read("client.crt"))]);

    let root = fs::read_to_string(comparison.postgres.folder().join("data/server.crt")).unwrap();
    let passwords = "# A comment\n127.0.0.1:1:*:ada:wrong\n*:{port}:postgres:ada:mellon\n*:*:*:odd:/mellon@\\:'\\\\ &%é\n";
    for (name, text) in [
        ("root.crt", root.as_str()),
        ("home/.postgresql/root.crt", &root),
        ("home/.postgresql/postgresql.crt", &comparison.read("client.crt")),
        ("home/.postgresql/postgresql.key", &comparison.read("client.key")),
        (
            "home/.pg_service.conf",
            "[other]\nuser=ada\n[games]\n# A comment\nuser=tls\ndbname=postgres\n[last]\nport=1\n",
        ),
        ("home/.pgpass", passwords),
        ("shared.pgpass", passwords),
    ] {
        comparison.write(name, text);
    }
    let shared = comparison.folder.path().join("shared.pgpass");
    fs::set_permissions(shared, fs::Permissions::from_mode(0o644)).unwrap();
}
