use super::*;
use crate::event::HostingInfo;

#[test]
fn typing_a_public_url_answers_no_claim() {
    let mut client = Client::in_room();
    client.handle(Event::Hosting(Ok(HostingInfo {
        address: ([192, 168, 1, 2], 4747).into(),
        ssh: None,
        key: server_key(),
    })));
    client.press(Key::Esc).keys("iu").receive(json!({"type": "claim", "hero": BO, "open": true}));
    assert_eq!(client.keys("VR.example").sent(), []);
    client.assert_shows("VR.example");
}

#[test]
fn the_invite_gives_the_address_at_which_ssh_listens() {
    for (listens, shown) in [([0, 0, 0, 0], "@192.168.1.2"), ([127, 0, 0, 1], "@127.0.0.1")] {
        let mut client = Client::at_title(TRUE_COLOUR);
        client.keys("h").press(Key::Enter).handle(Event::Connected(None)).welcome(room());
        let (address, ssh) = (([192, 168, 1, 2], 4747).into(), Some((listens, 2222).into()));
        client.handle(Event::Hosting(Ok(HostingInfo { address, ssh, key: server_key() })));
        client.press(Key::Esc).keys("i").assert_shows(shown);
    }
}
