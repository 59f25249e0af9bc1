use std::net::SocketAddr;

use super::*;
use crate::event::{HostingInfo, NearbyGame, PlatformEvent, TunnelStatus};
use crate::io_request::PlatformRequest;

const TUNNEL: &str = "https://a1.tunnel.example";

impl Client {
    /// Has the invitation open.
    fn hosting(tunnel_service: Option<&str>) -> Self {
        Self::hosting_with_ssh(tunnel_service, None)
    }

    fn hosting_with_ssh(tunnel_service: Option<&str>, ssh: Option<SocketAddr>) -> Self {
        let mut client = Self::at_title(TRUE_COLOUR);
        client.keys("h").press(Key::Enter).handle(Event::Hosting(Ok(HostingInfo {
            address: ([192, 168, 1, 2], 4747).into(),
            ssh,
            key: server_key(),
            tunnel_service: tunnel_service.map(Into::into),
        })));
        client.handle(Event::Connected(None)).welcome(room());
        client.press(Key::Esc).keys("i");
        client
    }

    fn platform_requests(&mut self) -> Vec<PlatformRequest> {
        let requests = std::iter::from_fn(|| self.app.poll_request());
        requests
            .filter_map(|it| if let IoRequest::Platform(request) = it { Some(request) } else { None })
            .collect()
    }

    fn report(&mut self, event: PlatformEvent) -> &mut Self {
        self.handle(Event::Platform(event))
    }

    fn open_tunnel(&mut self, url: &str) -> &mut Self {
        self.report(PlatformEvent::Tunnel(TunnelStatus::Open(url.into())));
        self.receive(json!({"type": "tunnel", "url": url, "crossed_internet": true}))
    }

    /// Has joined by a link to the tunnel, and the server has proved its key.
    fn through_tunnel() -> Self {
        let address: crate::Address = format!("{TUNNEL}/join/dungeon#k={}", server_key()).parse().unwrap();
        let mut client = Self::at_title(TRUE_COLOUR);
        client.app.join_directly(JoinTarget::remote(address.clone(), "Ada", None, None));
        client.handle(Event::Connected(Some(address.endpoint))).welcome(room());
        client.receive(json!({"type": "tunnel", "url": TUNNEL}));
        client
    }

    /// The address to which the client connects next.
    fn next_address(&mut self) -> String {
        let requests = std::iter::from_fn(|| self.app.poll_request());
        match requests.last() {
            Some(IoRequest::Connect(crate::ServerLocation::Remote(endpoint))) => endpoint.into(),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn typing_a_public_url_answers_no_claim() {
    let mut client = Client::hosting(None);
    client.keys("u").receive(json!({"type": "claim", "hero": BO, "open": true}));
    assert_eq!(client.keys("VR.example").sent(), []);
    client.assert_shows("VR.example");
}

#[test]
fn the_service_is_named_before_the_first_tunnel_and_then_one_key_opens_it() {
    let mut client = Client::hosting(Some("tunnel.example"));
    client.keys("o").assert_shows("tunnel.example");
    client.assert_shows("can see the");
    assert_eq!(client.press(Key::Enter).platform_requests(), []);
    assert_eq!(client.press(Key::Esc).keys("ioy").platform_requests(), [PlatformRequest::OpenTunnel]);
    assert_eq!(client.app.profile().accepted_tunnel.as_deref(), Some("tunnel.example"));
    client.report(PlatformEvent::Tunnel(TunnelStatus::Closed));
    assert_eq!(client.keys("o").platform_requests(), [PlatformRequest::OpenTunnel]);
}

#[test]
fn a_missing_or_failing_tunnel_gets_a_remedy_and_no_link() {
    Client::hosting(None).keys("o").assert_shows("Install one of them");
    let mut client = Client::hosting(Some("tunnel.example"));
    client.keys("oy").report(PlatformEvent::Tunnel(TunnelStatus::Retrying("Check the cable.".into())));
    client.assert_shows("Check the cable.");
    client.assert_hides("https://");
}

#[test]
fn each_link_says_who_can_reach_it_and_the_best_is_copied() {
    let mut client = Client::hosting(Some("tunnel.example"));
    client.assert_hides("Anyone");
    client.keys("oy").open_tunnel(TUNNEL).assert_shows("Anyone who has it can reach the game");
    client.assert_shows("Only this network can reach it");
    let link = client.app.take_copied().unwrap();
    assert!(
        link.starts_with(&format!("{TUNNEL}/join/dungeon/")) && link.ends_with(&server_key().to_string()),
        "{link}"
    );
    client.receive(json!({"type": "tunnel"})).assert_hides(TUNNEL);
}

#[test]
fn the_invitation_has_an_ssh_command_only_if_the_host_listens_for_ssh() {
    Client::hosting_with_ssh(None, Some(([0, 0, 0, 0], 2222).into())).assert_shows("ssh -p 2222 dungeon");
    Client::hosting(None).assert_hides("ssh ");
}

#[test]
fn a_public_url_is_called_untested_until_the_host_asks_for_a_test() {
    let (mut client, url) = (Client::hosting(None), "https://games.example");
    client.keys("u").paste(url).press(Key::Enter).press(Key::Esc).keys("i").assert_shows("not been tested");
    assert_eq!(client.platform_requests(), []);
    assert_eq!(client.keys("t").platform_requests(), [PlatformRequest::CheckUrl(url.into())]);
    client.report(PlatformEvent::UrlChecked { url: url.into(), result: Err("It timed out.".into()) });
    client.assert_shows("It timed out.");
    client.report(PlatformEvent::UrlChecked { url: url.into(), result: Ok(()) }).assert_shows("came back");
    client.assert_hides("Anyone");
}

#[test]
fn the_qr_code_is_in_the_invitation_if_it_fits_and_else_one_key_away() {
    let mut client = Client::hosting(None);
    let has_code = |client: &Client, rows| text_of(&client.render(80, rows)).contains("█ ▄▄▄▄▄ █");
    assert_eq!([24, 50].map(|rows| has_code(&client, rows)), [false, true]);
    assert!(has_code(client.keys("q"), 24));
    assert!(text_of(&client.render(60, 18)).contains("needs a window of 37x19"));
}

#[test]
fn requests_to_join_are_answered_in_turn() {
    let mut client = Client::in_room();
    client.receive(json!({"type": "applicant", "id": 7, "name": "Cy", "open": true}));
    client.receive(json!({"type": "claim", "hero": BO, "open": true})).assert_banner("Cy asks to join.");
    assert_eq!(client.keys("V").sent(), [ClientMessage::Admit { id: 7, yes: true }]);
    client.receive(json!({"type": "applicant", "id": 7, "name": "Cy", "open": false}));
    assert!(matches!(client.keys("R").sent()[..], [ClientMessage::Vouch { yes: false, .. }]));
}

#[test]
fn join_lists_nearby_games_and_picking_one_asks_to_be_let_in() {
    let mut client = Client::at_title(TRUE_COLOUR);
    assert_eq!(client.platform_requests(), []);
    assert_eq!(client.keys("j").platform_requests(), [PlatformRequest::StartBrowsing]);
    let endpoint = crate::Endpoint::pinned(([192, 168, 1, 2], 4747).into(), server_key());
    let game = NearbyGame { title: "Bo's game".into(), endpoint, game: Some("crypt".into()) };
    client.report(PlatformEvent::NearbyGames(vec![game])).click_on("Bo's game · 192.168.1.2:4747");
    assert_eq!(client.platform_requests(), [PlatformRequest::StopBrowsing]);
    let sent = client.handle(Event::Connected(None)).sent();
    assert!(
        matches!(&sent[..], [ClientMessage::Hello(it)] if it.apply && it.game == "crypt" && it.invite.is_none())
    );
}

#[test]
fn behind_a_tunnel_the_personal_link_has_no_address() {
    let mut client = Client::through_tunnel();
    client.press(Key::Esc).keys("L").receive(json!({"type": "personal_link", "code": "c0de"}));
    client.assert_shows("secret-c0de");
    client.assert_hides("tunnel.example");
}

#[test]
fn a_terminal_follows_an_announced_address_or_a_pasted_link() {
    let expected = |host| format!("wss://{host}.tunnel.example/ws#k={}", server_key());
    let mut client = Client::through_tunnel();
    client.receive(json!({"type": "tunnel", "url": "https://b2.tunnel.example"}));
    client.handle(Event::Disconnected("Lost.".into())).assert_banner("paste it here");
    assert_eq!(client.after(250).next_address(), expected("b2"));
    client.paste(&format!("https://c3.tunnel.example/join/dungeon#k={}", server_key()));
    assert_eq!(client.next_address(), expected("c3"));
    assert_eq!(
        String::from(match client.app.profile().runs[0].server.clone() {
            crate::ServerLocation::Remote(saved) => saved,
            local => panic!("{local:?}"),
        }),
        expected("b2")
    );
}

#[test]
fn a_personal_code_is_never_sent_as_a_name() {
    let (mut client, address) = (Client::at_title(TRUE_COLOUR), "example.org".parse().unwrap());
    client.app.join_directly(JoinTarget::remote(address, "secret-abcdefghij0123456789", None, None));
    let sent = client.handle(Event::Connected(None)).sent();
    assert!(
        matches!(&sent[..], [ClientMessage::Ask(ask)] if matches!(ask.question, protocol::Question::SignIn(_)))
    );
    let sent = client
        .receive(json!({"type": "identity", "name": "Bo", "player": "p", "runs": []}))
        .handle(Event::Connected(None))
        .sent();
    assert!(matches!(&sent[..], [ClientMessage::Hello(hello)] if hello.name == "Bo"), "{sent:?}");
}

#[test]
fn a_personal_code_never_names_a_hosted_game() {
    let mut client = Client::at_title(TRUE_COLOUR);
    client.keys("h").press(Key::Ctrl('u')).paste("secret-abcdefghij0123456789").press(Key::Enter);
    client.assert_shows("That is a personal code.");
}

#[test]
fn a_link_that_is_pasted_into_a_menu_goes_to_the_join_form() {
    let mut client = Client::at_title(TRUE_COLOUR);
    client.paste("https://a1.tunnel.example/join/crypt").press(Key::Enter);
    assert!(
        matches!(&client.handle(Event::Connected(None)).sent()[..], [ClientMessage::Hello(it)] if it.game == "crypt")
    );
}

#[test]
fn enter_asks_for_the_absent_hero_of_the_players_own_name() {
    let mut client = Client::at_title(TRUE_COLOUR).joining();
    client
        .receive(json!({"type": "error", "code": "name_taken", "message": "Taken.", "absent": ["Bo", "Ada"]}))
        .sent();
    let sent = client.press(Key::Enter).handle(Event::Connected(None)).sent();
    assert!(matches!(&sent[..], [ClientMessage::Hello(it)] if it.claim && it.name == "Ada"));
}
