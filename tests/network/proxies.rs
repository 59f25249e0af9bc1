use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;

use protocol::ErrorCode;
use socket2::{Domain, Type};

use super::*;

const TRUSTING: [&str; 2] = ["--trusted-proxies", "127.0.0.1"];

/// `source` is the loopback address to connect from.
fn connect_from(source: &str, address: &str) -> TcpStream {
    let socket = socket2::Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::new(source.parse().unwrap(), 0).into()).unwrap();
    socket.connect(&address.parse::<SocketAddr>().unwrap().into()).unwrap();
    socket.into()
}

fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap_or_default()
}

fn exchange(address: &str, request: &str) -> String {
    let (mut tcp, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    write!(tcp, "{request}\r\nconnection: close\r\n\r\n").unwrap();
    tcp.read_to_string(&mut response).ok();
    response
}

#[test]
fn the_example_balancer_forwards_tls_and_real_addresses_but_not_forged_ones() {
    if !(HaProxy::is_installed() && cfg!(target_os = "linux")) {
        return;
    }
    let flags = [&TRUSTING[..], &["--admin-token", "local", "--max-connections-per-address", "0"]].concat();
    let server = Server::start(Some(ROOM), &flags);
    let balancer = HaProxy::with_example_config([&server.address; 3]);
    step_and_quit(&format!("{}#k={}", balancer.address, server_key(&server)));

    let forged = [("x-forwarded-for", "192.0.2.66")];
    let greet = |source, hello| {
        Socket::upgrade(connect_from(source, &balancer.address), &forged).unwrap().join(hello)
    };
    let _party = [("127.0.0.1", "Bo"), ("127.0.0.7", "Cy")]
        .map(|(source, name)| greet(source, hello(name, "dungeon")).unwrap());
    let list = admin(&server.address, &["list"]).unwrap();
    assert!(
        list.contains("Bo: playing from 127.0.0.1\n") && list.contains("Cy: playing from 127.0.0.7\n"),
        "{list}"
    );

    let mut guess = hello("Bo", "dungeon");
    guess.token = None;
    let response = |source| greet(source, guess.clone()).err().flatten().unwrap().code;
    assert_eq!(["127.0.0.8"; 10].map(response), [ErrorCode::NameTaken; 10]);
    assert_eq!(["127.0.0.8", "127.0.0.9"].map(response), [ErrorCode::RateLimited, ErrorCode::NameTaken]);
}

#[test]
fn a_public_browser_is_sent_to_https_unless_the_balancer_may_terminate_tls() {
    if !HaProxy::is_installed() {
        return;
    }
    let server = Server::start(None, &TRUSTING);
    let example =
        include_str!("../../examples/haproxy.cfg").lines().filter(|line| !line.contains("server node"));
    let example = example.collect::<Vec<_>>().join("\n");
    let config = format!(
        "{example}\n tcp-request connection set-src ipv4(203.0.113.9)\n server s {}\n",
        server.address
    );
    for (config, is_sent) in
        [(config.clone(), true), (config.replace("send-proxy-v2-ssl", "send-proxy-v2"), false)]
    {
        assert_eq!(get(&HaProxy::start(&config).address, "/").contains("Go on to HTTPS"), is_sent);
    }
}

#[test]
fn a_proxy_header_sets_the_address_only_if_its_sender_is_trusted() {
    for (flags, seen_from) in [(&TRUSTING[..], "192.0.2.66"), (&[], "127.0.0.1")] {
        let server = Server::start(Some(ROOM), &[flags, &["--admin-token", "local"]].concat());
        let mut tcp = TcpStream::connect(&server.address).unwrap();
        tcp.write_all(b"PROXY TCP4 192.0.2.66 192.0.2.1 5000 4747\r\n").unwrap();
        let _ada = Socket::upgrade(tcp, &[]).unwrap().join(hello("Ada", "crypt")).unwrap();
        assert!(admin(&server.address, &["list"]).unwrap().contains(&format!("playing from {seen_from}\n")));
    }
}

#[test]
fn the_compose_file_passes_the_password_on_and_trusts_only_its_balancer() {
    let value = |key: &str| {
        let mut lines = include_str!("../../compose.yaml").lines();
        lines.find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": ")).unwrap()
    };
    assert_eq!(value("TORCHBOUND_PASSWORD"), "${TORCHBOUND_PASSWORD:-}");
    assert_eq!(value("TORCHBOUND_TRUSTED_PROXIES"), value("ipv4_address"));
}

#[test]
fn with_no_credential_metrics_answer_only_this_machine_and_no_proxy() {
    let server = Server::start(None, &TRUSTING);
    for (request, expected) in [
        ("GET /metrics HTTP/1.1\r\nhost: localhost:4747", "200"),
        ("GET /metrics HTTP/1.1\r\nhost: [::1]:4747", "200"),
        ("GET /metrics HTTP/1.1\r\nhost: localhost\r\nx-forwarded-for: 127.0.0.1", "403"),
        ("GET /metrics HTTP/1.1\r\nhost: localhost\r\nforwarded: for=192.0.2.9", "403"),
        ("GET /metrics HTTP/1.1\r\nhost: example.org", "403"),
        ("PROXY TCP4 127.0.0.1 127.0.0.1 5000 4747\r\nGET /metrics HTTP/1.1\r\nhost: localhost", "403"),
    ] {
        assert_eq!(status(&exchange(&server.address, request)), expected, "{request}");
    }
}

#[test]
fn headers_past_the_stated_limit_are_refused() {
    let server = Server::start(None, &[]);
    for (bytes, expected) in [(32_000, "200"), (33_000, "431"), (40_000, "431")] {
        let request = format!("GET /healthz HTTP/1.1\r\nhost: test\r\nx-filler: {}", "x".repeat(bytes));
        assert_eq!(status(&exchange(&server.address, &request)), expected, "{bytes}");
    }
    assert_eq!(status(&get_with(&server.address, "/healthz", "")), "200");
}

#[test]
fn the_page_loads_under_a_prefix_with_no_last_slash() {
    if !(HaProxy::is_installed() && Browser::is_installed()) {
        return;
    }
    let server = Server::start(Some(ROOM), &[]);
    let proxy = HaProxy::start(&format!(
        "listen site\n bind :4747\n mode http\n timeout connect 9s\n timeout client 30s\n timeout server 30s\n \
         http-request return status 404 unless {{ path_beg /torchbound }}\n \
         http-request replace-path /torchbound/?(.*) /\\1\n server s {}\n",
        server.address
    ));
    Browser::open(&format!("http://{}/torchbound", proxy.address)).wait_for("New game");
}

#[test]
fn a_terminal_goes_through_the_proxy_that_https_proxy_names() {
    let (server, proxy) = (Server::start(Some(ROOM), &[]), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, proxy_address) = (server.address.clone(), proxy.local_addr().unwrap());
    let tunnel = thread::spawn(move || {
        let (client, upstream) = (proxy.accept().unwrap().0, TcpStream::connect(address).unwrap());
        let request: Vec<_> =
            BufReader::new(&client).lines().map(Result::unwrap).take_while(|it| !it.is_empty()).collect();
        (&client).write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        for (from, to) in [(&client, &upstream), (&upstream, &client)] {
            let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
        }
        request
    });
    let home = tempdir().unwrap();
    // `game.invalid` never resolves, so the join can succeed only through the proxy.
    let script =
        format!("HTTPS_PROXY=http://ada:pw@{proxy_address} exec \"$0\" join game.invalid --name Ada");
    Pty::run_script(home.path(), &script).wait_for(AT_THE_START);
    let request = tunnel.join().unwrap();
    assert!(
        request[0].starts_with("CONNECT game.invalid:4747 ") && request.concat().contains("YWRhOnB3"),
        "{request:?}"
    );
    let script = format!(
        "HTTPS_PROXY={proxy_address} NO_PROXY=127.0.0.1 exec \"$0\" join wss://{} --name Ada",
        server.address
    );
    Pty::run_script(home.path(), &script).wait_for(AT_THE_START);
}

#[test]
fn a_game_hosted_from_the_title_screen_hides_metrics_from_proxies() {
    let home = tempdir().unwrap();
    let mut host = Pty::run(home.path(), &["--port", "0"]);
    let screen = host.wait_for("Play alone").send("hAda\r").wait_for("I am ready").text();
    let port = screen.split("/join/").next().unwrap().rsplit(':').next().unwrap();
    let response = |headers| get_with(&format!("127.0.0.1:{port}"), "/metrics", headers);
    assert_eq!([status(&response("")), status(&response("x-forwarded-for: 192.0.2.9\r\n"))], ["200", "403"]);
}
