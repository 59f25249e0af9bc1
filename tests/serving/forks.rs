//! A client of release 0.1.0 knows nothing of forks, and never votes.

use protocol::{Action, Dir};

use super::*;

/// The first floor of a short run ends at a fork. Here its stairs are one step from the first hero.
const GATEHOUSE: &str = "[stage.gatehouse]\norder = 10\ndepth = 1\nname = 'Gate'\nmap = '1>.2......'";

/// Ada has made a short run, and stands on its first stairs.
fn at_the_fork() -> (Server, Player, tempfile::TempDir) {
    let pack = tempfile::tempdir().unwrap();
    std::fs::write(pack.path().join("gate.toml"), GATEHOUSE).unwrap();
    let server = Server::start(None, &["--content", pack.path().to_str().unwrap()]);
    let mut short = hello("Ada", "crypt");
    short.length = Some("short".into());
    let mut ada = server.join_with(short);
    ada.act(Action::step(Dir::E));
    assert!(ada.view.route.next_fork().is_some());
    (server, ada, pack)
}

#[test]
fn a_lone_client_that_never_votes_gets_through_a_fork() {
    let (server, ada, _pack) = at_the_fork();
    let token = &ada.welcome.token;
    let script = format!(
        r#"
Old > {{"type":"hello","protocol":1,"name":"Ada","game":"crypt","token":"{token}"}}
Old < {{"type":"snapshot","depth":1}}
Old > {{"type":"act","seq":2,"action":{{"kind":"descend"}}}}
Old < {{"type":"snapshot","status":"playing","events":[{{"kind":"arrived"}}]}}"#
    );
    assert_eq!(check_script(&server.address, &script), 4);
}

#[test]
fn a_client_that_never_votes_goes_the_way_that_its_friend_chose() {
    for nth in 0..2 {
        let (server, mut ada, _pack) = at_the_fork();
        let way = ada.view.route.next_fork().unwrap().ways[nth].clone();
        let (token, id, place) = (&ada.welcome.token.clone(), way.id.as_str(), &way.stops[0].name);
        ada.act(Action::Vote { way: way.id.clone() });
        let script = format!(
            r#"
Old > {{"type":"hello","protocol":1,"name":"Bo","game":"crypt"}}
Old < {{"type":"snapshot","depth":1}}
Ada > {{"type":"hello","protocol":1,"name":"Ada","game":"crypt","token":"{token}"}}
Ada < {{"type":"snapshot","route":{{"ahead":[{{"kind":"fork","ways":[{{"id":"{id}","votes":"…"}}]}}]}}}}
Ada > {{"type":"act","seq":3,"action":{{"kind":"descend"}}}}
Old < {{"type":"table","stairs_ms":"…"}}
Old > {{"type":"act","seq":1,"action":{{"kind":"descend"}}}}
Old < {{"type":"snapshot","party":{{"place":"{place}"}}}}"#
        );
        assert_eq!(check_script(&server.address, &script), 8);
    }
}
