use std::time::Duration;

use super::*;

#[test]
fn a_word_that_a_phones_keyboard_is_still_composing_is_sent_whole() {
    let Some((_server, mut cy)) = phone_in(ROOM) else { return };
    tap(&mut cy, "Chat");
    assert_eq!(cy.evaluate("document.activeElement.id"), "chat-text");
    cy.insert_text("火の用心 ");
    for word in ["п", "при", "привет"] {
        cy.call("Input.imeSetComposition", json!({"text": word, "selectionStart": 9, "selectionEnd": 9}));
        cy.settle();
    }
    tap(&mut cy, "Send").wait_for("Cy: 火の用心 привет");
    assert_eq!(cy.state("figures.me[1]"), json!([1, 1]));
    assert_eq!(cy.evaluate("document.getElementById('chat-text').value"), "");
}

#[test]
fn keys_typed_ahead_of_a_slow_link_all_reach_the_chat_and_then_the_hero() {
    let server = Server::start(Some(ROOM), &[]);
    let proxy = Proxy::start(&server.address, Duration::from_millis(200));
    let Some(mut cy) = phone_at(&proxy.address) else { return };
    cy.send_keys("thello");
    cy.settle().send_keys(" there\rll");
    cy.wait_until("both", &|text| text.contains("Cy: hello there") && text.contains("#··@··#"));
}

#[test]
fn a_half_typed_chat_outlasts_a_broken_connection() {
    let server = Server::start(Some(ROOM), &[]);
    let proxy = Proxy::start(&server.address, Duration::ZERO);
    let Some(mut cy) = phone_at(&proxy.address) else { return };
    tap(&mut cy, "Chat").insert_text("wait for me");
    proxy.set(ProxyMode::Closed);
    cy.wait_for("Reconnecting");
    proxy.set(ProxyMode::Open);
    cy.wait_until("the game", &|text| !text.contains("Reconnecting") && text.contains("Explore"));
    tap(&mut cy, "Chat").wait_for("wait for me");
    tap(&mut cy, "Send").wait_for("Cy: wait for me");
}

#[test]
fn a_half_filled_form_outlasts_a_broken_connection_and_keeps_its_cursor() {
    let server = Server::start(Some(ROOM), &["--password", "mellon"]);
    let _ada = server.join_with(hello_with("Ada", "dungeon", |it| it.password = Some("mellon".into())));
    let proxy = Proxy::start(&server.address, Duration::ZERO);
    let Some(mut cy) = phone(UPRIGHT, &link(&proxy.address)) else { return };
    cy.wait_for("Password");
    cy.settle().insert_text("Cy").settle().press("Tab").settle().insert_text("mel").settle();
    proxy.set(ProxyMode::Closed);
    cy.wait_for("Reconnecting");
    proxy.set(ProxyMode::Open);
    cy.wait_until("the form", &|text| !text.contains("Reconnecting"));
    cy.settle().insert_text("lon");
    tap(&mut cy, "Go").wait_for("Explore");
    assert_eq!(cy.state("party.heroes[0].name[0]"), "Cy");
}

#[test]
fn a_page_whose_script_did_not_arrive_says_to_reload() {
    let server = Server::start(Some(ROOM), &[]);
    let Some(mut cy) = phone(SIDEWAYS, "about:blank") else { return };
    cy.call("Network.enable", json!({}));
    cy.call("Network.setBlockedURLs", json!({"urls": ["*/panels.js"]}));
    cy.go_to(&link(&server.address)).wait_for("reload the page");
    cy.call("Network.setBlockedURLs", json!({"urls": []}));
    cy.call("Page.reload", json!({}));
    assert!(!cy.wait_for("Your name").contains("reload the page"));
}

#[test]
fn a_long_paste_is_not_cut_in_the_middle_of_an_emoji() {
    let Some((_server, mut cy)) = phone_in(ROOM) else { return };
    tap(&mut cy, "Chat").insert_text(&format!("a{}", "🔥".repeat(2100)));
    tap(&mut cy, "Send").wait_for("Cy: a🔥🔥");
}

#[test]
fn a_password_manager_can_find_and_fill_the_fields() {
    let server = Server::start(Some(ROOM), &["--password", "mellon"]);
    let _ada = server.join_with(hello_with("Ada", "dungeon", |it| it.password = Some("mellon".into())));
    let Some(mut cy) = phone(UPRIGHT, &link(&server.address)) else { return };
    cy.wait_for("Password");
    let fields = "[...document.querySelectorAll('#dialog form input')]";
    let described =
        cy.ask(&format!("{fields}.map((it) => [it.labels[0].textContent, it.type, it.autocomplete])"));
    assert_eq!(
        described,
        json!([["Your name", "text", "username"], ["Password", "password", "current-password"]])
    );
    cy.ask(&format!(
        "{fields}.forEach((it, nth) => ((it.value = ['Cy', 'mellon'][nth]), it.dispatchEvent(new Event('input', {{ bubbles: true }}))))"
    ));
    tap(&mut cy, "Go").wait_for("Explore");
}

#[test]
fn back_closes_what_is_open_and_asks_before_it_leaves_a_run() {
    let Some((_server, mut cy)) = phone_in(ROOM) else { return };
    for (button, shown) in [("Pack", "sword"), ("Shove", "Confirm"), ("Menu", "Companions")] {
        tap(&mut cy, button).wait_for(shown);
        cy.evaluate("history.back()");
        cy.wait_until("it to close", &|text| !text.contains(shown) && text.contains("Explore"));
    }
    tap(&mut cy, "Wait").evaluate("history.back()");
    cy.wait_for("Quit?");
    cy.evaluate("history.back()");
    poll_until("the page is left", || cy.evaluate("location.href") == "about:blank");
}

#[test]
fn the_invitation_is_a_real_link_and_a_name_never_is() {
    let Some((server, mut cy)) = phone_in(ROOM) else { return };
    let mut stranger = server.join("http://a.example", "dungeon");
    stranger.chat("http://b.example");
    tap(tap(&mut cy, "Menu"), "Invite a friend").wait_for("Send this link");
    let links = cy.ask("[...document.links].map((it) => it.href.split('#')[0])");
    assert_eq!(links, json!([link(&server.address)]));
    tap(&mut cy, "Show a QR code");
    assert_eq!(cy.evaluate("document.querySelectorAll('.qr-code').length"), 1);
}

#[test]
fn a_replay_has_a_link_that_opens_it_in_another_browser() {
    let Some((server, mut cy)) = phone_in("map = '1>'") else { return };
    tap(&mut cy, "Stairs").wait_for("Take the stairs");
    tap(&mut cy, "Stairs").wait_for("Watch the replay");
    tap(&mut cy, "Watch the replay").wait_for("Next floor");
    let url = cy.evaluate("location.href").as_str().unwrap().to_owned();
    assert!(url.starts_with(&format!("http://{}/replay/", server.address)), "{url}");
    let mut di = Browser::open(&format!("{url}/"));
    di.wait_until("the replay", &|text| text.contains("Victory") && text.contains("Cy"));
    assert_eq!(di.state("banner.pieces"), json!(["Replay"]));
    di.click("Close").wait_for("Best of all time");
    assert_eq!(di.ask("[...document.links].map((it) => it.href)"), json!([url]));
    di.go_to(&format!("http://{}/replay/0123abcd", server.address)).wait_for("No replay of that run");
    assert_eq!(di.evaluate("location.pathname"), "/");
    assert_eq!(di.errors, [""; 0]);
}
