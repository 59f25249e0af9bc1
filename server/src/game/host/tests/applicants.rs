use protocol::Applicant;

use super::*;

/// Ada and Bo are in a private game.
fn private_game() -> (Rig, ConnectionId, ConnectionId) {
    let mut rig = Rig::new("1.2.3");
    let [ada, bo] =
        ["Ada", "Bo"].map(|name| rig.join(hello_with(name, |it| it.invite = Some("c0de".into()))));
    (rig, ada, bo)
}

fn apply(rig: &mut Rig, name: &str) -> ConnectionId {
    let (conn, token) = (rig.connect(), format!("an applicant called {name}"));
    let mut request =
        JoinRequest::new(conn, hello(name), token, RunId("new".into()), SEED.into(), Default::default());
    request.is_applicant = true;
    rig.call(|host, now| host.join(request, now));
    conn
}

fn was_told(rig: &Rig, player: ConnectionId, applicant: ConnectionId, open: bool) -> bool {
    rig.clients[&player].received.contains(&ServerMessage::Applicant(Applicant::new(
        applicant.0,
        "Cy".into(),
        open,
    )))
}

#[test]
fn an_applicant_learns_nothing_until_a_player_admits_them() {
    let (mut rig, ada, bo) = private_game();
    let cy = apply(&mut rig, "Cy");
    assert!(was_told(&rig, ada, cy, true) && rig.clients[&cy].received.is_empty());
    rig.send(bo, ClientMessage::Admit { id: cy.0, yes: true });
    assert!(was_told(&rig, ada, cy, false));
    assert_eq!(rig.view(cy).heroes().count(), 3);
}

#[test]
fn a_player_who_reconnects_is_told_who_is_waiting() {
    let (mut rig, ..) = private_game();
    let cy = apply(&mut rig, "Cy");
    let ada = rig.join(hello("Ada"));
    assert!(was_told(&rig, ada, cy, true));
}

#[test]
fn an_applicant_is_turned_away_by_a_no_or_by_silence() {
    let endings: [fn(&mut Rig, ConnectionId, u64); 2] =
        [|rig, ada, id| rig.send(ada, ClientMessage::Admit { id, yes: false }), |rig, _, _| rig.advance(61)];
    for ending in endings {
        let (mut rig, ada, _) = private_game();
        let cy = apply(&mut rig, "Cy");
        ending(&mut rig, ada, cy.0);
        rig.send(ada, ClientMessage::Admit { id: cy.0, yes: true });
        assert_eq!((rig.close_error(cy), rig.view(ada).heroes().count()), (Some(ErrorCode::BadPassword), 2));
        assert!(was_told(&rig, ada, cy, false));
    }
}

#[test]
fn no_one_is_asked_about_an_applicant_to_a_locked_game() {
    let (mut rig, ada, _) = private_game();
    rig.send(ada, ClientMessage::Lock { locked: true });
    let cy = apply(&mut rig, "Cy");
    assert!(rig.close_error(cy) == Some(ErrorCode::GameFull) && !was_told(&rig, ada, cy, true));
}

#[test]
fn an_applicant_with_an_absent_heros_name_asks_for_that_hero() {
    let (mut rig, ada, bo) = private_game();
    let hero = rig.id(bo);
    rig.disconnect(bo);
    let returned = apply(&mut rig, "Bo");
    assert!(rig.clients[&returned].received.is_empty());
    rig.send(ada, ClientMessage::Vouch { hero, yes: true });
    assert_eq!(rig.id(returned), hero);
}
