//! Bad arguments give a one-line error and a non-zero exit code.

use tokio::net::TcpSocket;

use super::*;

#[track_caller]
fn check(arguments: &[&str], cause: &str) {
    let ada = Person::new("Ada");
    let mut pty = ada.run(arguments);
    assert_eq!(pty.wait_for_exit().exit_code(), 1);
    let text = pty.text();
    assert!(text.starts_with("torchbound: ") && text.contains(cause) && text.lines().count() == 1, "{text}");
    assert!(pty.is_restored());
}

/// Binds a port without listening, so that connections are refused while the socket lives.
fn closed_port() -> (TcpSocket, String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

#[test]
fn an_unreachable_address_is_named() {
    let (_socket, address) = closed_port();
    check(&["join", &address], &address);
}

#[test]
fn a_mistyped_address_says_what_is_wrong() {
    check(&["join", "127.0.0.1:47x7"], "is not an address (invalid port number)");
}

#[test]
fn a_bad_name_says_what_is_wrong() {
    let (_socket, address) = closed_port();
    for (name, cause) in [(" ", "is blank"), ("A\x1b[2J", "control characters"), (&"a".repeat(33), "longer")]
    {
        check(&["join", &address, "--name", name], cause);
    }
}

#[test]
fn a_missing_password_is_asked_for() {
    let server = Server::start(None, &["--password", "mellon"]);
    check(&["join", &server.address], "needs a password");
}

#[test]
fn without_a_terminal_the_client_says_that_it_needs_one() {
    let (ada, (_socket, address)) = (Person::new("Ada"), closed_port());
    for arguments in [&[][..], &["join", &address]] {
        let output = torchbound(ada.home.path()).args(arguments).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.contains("needs a terminal") && error.lines().count() == 1, "{error}");
        assert_eq!((output.status.code(), output.stdout), (Some(1), Vec::new()));
    }
}

#[test]
fn a_name_that_is_in_use_comes_with_a_remedy() {
    let (server, first) = (Server::start(Some(EMPTY_ROOM), &[]), Person::new("Bo"));
    let _playing = first.join(&server.address);
    check(&["join", &server.address, "--name", "Bo"], "Choose another name with --name");
}
