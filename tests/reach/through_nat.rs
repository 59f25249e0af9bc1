//! A host behind a NAT router, and friends outside it who come through a tunnel.

use std::net::TcpStream;
use std::process::Stdio;
use std::time::Instant;

use super::tunnel_command::has_ended;
use super::*;
use crate::rig::home_network::{HOST_ADDRESS, HomeNetwork, OUTSIDE_ADDRESS, ROUTER_ADDRESS};
use crate::rig::tunnel_service::{TunnelService, UNLEASED_UPSTREAM};

const BINARY: &str = env!("CARGO_BIN_EXE_torchbound");
const FIRST_URL: &str = "https://one.tunnel.test";
const SECOND_URL: &str = "https://two.tunnel.test";

struct World {
    network: HomeNetwork,
    service: TunnelService,
}

/// Ada hosts, Bo has a terminal, and Cy has a browser.
struct Party {
    ada: Pty,
    bo: Pty,
    cy: Browser,
    homes: [TempDir; 2],
}

impl World {
    fn enter() -> Option<Self> {
        let network = HomeNetwork::enter()?;
        Some(Self { service: TunnelService::start(&network.service), network })
    }

    fn play_outside(&self, home: &Path, arguments: &[&str]) -> Pty {
        Pty::run_program(home, &[&["env", &self.service.variables()[1], BINARY], arguments].concat())
    }

    /// Returns in mid-fight, once everyone has struck a blow.
    fn gather(&self) -> Party {
        let (homes, variables) = ([home(), home()], self.service.variables());
        let pty = self.network.host.play(homes[0].path(), &variables.each_ref().map(|it| &**it), &WITH_DUEL);
        let (mut ada, mut cy) = (host_as(pty, "Ada"), browser());
        for address in [HOST_ADDRESS, ROUTER_ADDRESS] {
            assert!(TcpStream::connect((address, 4747)).is_err(), "{address} can be reached from outside");
        }
        ada.send("E").wait_for("localhost.run").wait_for("Yes, open it");
        assert_eq!(self.service.client(), None);
        let link = read_link(ada.send("y"), FIRST_URL);

        let got_link = Instant::now();
        let mut bo = self.play_outside(homes[1].path(), &["join", &link, "--name", "Bo"]);
        bo.wait_for(AT_THE_HEARTH);
        cy.go_to(&link).wait_for("Your name");
        cy.send_keys("Cy\r");
        cy.wait_for(AT_THE_HEARTH);
        println!("both friends were in {:?} after they got the link", got_link.elapsed());

        ada.wait_for("Anyone who has it can reach the game").send("r").wait_for("3 of 8");
        let mut party = Party { ada, bo, cy, homes };
        party.each(|player| player.send_keys(">"));
        party.fight("first");
        party
    }
}

impl Party {
    fn each(&mut self, action: impl FnMut(&mut dyn Frontend)) {
        [&mut self.ada as &mut dyn Frontend, &mut self.bo, &mut self.cy].into_iter().for_each(action);
    }

    /// Strikes until the dummy is hurt, and checks that all see the same game. Returns its health.
    fn fight(&mut self, word: &str) -> u32 {
        self.each(|player| _ = player.wait_until("the dummy", &|text| dummy_health(text).is_some()));
        let Self { ada, bo, cy, .. } = self;
        let before = dummy_health(&ada.text());
        for round in 0.. {
            assert!(round < 20, "no blow lands:\n{}", ada.text());
            [(&mut *ada as &mut dyn Frontend, "j"), (bo, "l"), (cy, "h")]
                .into_iter()
                .for_each(|(it, key)| it.send_keys(key));
            talk(&format!("{word} {round}"), &mut [("Ada", ada), ("Bo", bo), ("Cy", cy)]);
            if dummy_health(&ada.text()) < before {
                break;
            }
        }
        let health = dummy_health(&ada.text());
        self.each(|player| _ = player.wait_until("the same health", &|text| dummy_health(text) == health));
        health.unwrap()
    }
}

/// A terminal has the health on the dummy's row, and a page has it on the next line.
fn dummy_health(screen: &str) -> Option<u32> {
    let row = screen.lines().find(|line| line.contains("d dummy")).and_then(|line| line.rsplit('♥').next());
    let text = row.or_else(|| Some(screen.split_once("\ndummy\n")?.1))?;
    text.split(|c: char| !c.is_ascii_digit()).find_map(|word| word.parse().ok())
}

fn browser() -> Browser {
    Browser::open_with(&["--ignore-certificate-errors"], "about:blank")
}

/// Waits until the player is back in the dungeon, and steps back onto the map if they were taken off it.
fn wait_for_return(player: &mut dyn Frontend) {
    let is_back = |text: &str| dummy_health(text).is_some() && !text.contains("Reconnecting");
    if player.wait_until("the fight", &is_back).contains("Press any key to come back") {
        player.send_keys(" ");
    }
    player.wait_for(ON_THE_MAP);
}

#[test]
#[ignore = "needs root, iproute2, nftables, OpenSSH, nginx and Chromium"]
fn friends_play_on_after_the_tunnel_is_killed_and_after_its_address_changes() {
    let Some(world) = World::enter() else { return };
    let (mut party, service) = (world.gather(), &world.service);
    let first_client = service.client();

    service.kill_client();
    party.bo.wait_for("Reconnecting");
    party.cy.wait_for("Reconnecting");
    party.each(wait_for_return);
    party.fight("second");
    assert_ne!(service.client(), first_client);

    // The old name passes to a stranger, who runs a server there and reads what Cy's browser has stored.
    let stolen = party.cy.evaluate("JSON.stringify(localStorage)");
    let (stranger_home, mut stranger) = (home(), world.network.service.command(BINARY));
    stranger
        .args(["serve", "--listen", UNLEASED_UPSTREAM, "--data"])
        .arg(stranger_home.path())
        .stdout(Stdio::piped());
    let mut stranger = KillOnDrop(stranger.stderr(Stdio::null()).spawn().unwrap());
    read_line(&mut stranger.0);
    party.cy.go_to("about:blank");
    service.set_next_name("two.tunnel.test");
    service.kill_client();
    party.ada.wait_for("The tunnel is open");
    let link = read_link(party.ada.open_invitation(), SECOND_URL);
    party.ada.send("r");

    let mut second_terminal = world.play_outside(party.homes[1].path(), &[]);
    second_terminal.continue_latest().wait_for("has not proved the key");
    // Twice, since a first attempt that dropped the pin would let the second through.
    for _ in 0..2 {
        world.play_outside(party.homes[1].path(), &["join", FIRST_URL]).wait_for("has not proved the key");
    }
    let mut thief = browser();
    thief.go_to(SECOND_URL).wait_for("Games");
    thief.evaluate(&format!("localStorage.clear(); Object.assign(localStorage, JSON.parse({stolen}))"));
    thief.go_to(&link).wait_for("I am Cy");
    thief.send_keys("n");
    thief.wait_for("Your name");
    thief.send_keys("Cy\r");
    thief.wait_for("is called Cy already");
    thief.click("I am Cy");
    answer(&mut party.ada, "Someone asks to play Cy", "R");
    thief.wait_for("did not hand that hero over");

    party.bo.wait_for("paste it here").send(&format!("\x1b[200~{link}\x1b[201~"));
    party.cy.go_to(&link).wait_for("I am Cy");
    party.cy.click("I am Cy");
    answer(&mut party.ada, "Someone asks to play Cy", "V");
    party.each(wait_for_return);
    party.fight("third");

    party.ada.quit();
    party.bo.wait_for("Reconnecting");
    poll_until("the tunnel has ended", || has_ended(service.client().unwrap()));
}

#[test]
#[ignore = "needs root, iproute2, nftables, OpenSSH, nginx and Chromium"]
fn a_run_moves_to_a_second_host_in_mid_fight_and_everyone_carries_on() {
    let Some(world) = World::enter() else { return };
    let mut party = world.gather();
    let health = dummy_health(&party.ada.text());
    party.ada.send("Q").wait_for("Quit?").send("t").wait_for("Move a run").send("m").wait_for("Export Ada");
    party
        .ada
        .send("a")
        .wait_for("The run is exported")
        .send("\r")
        .continue_latest()
        .wait_for("would split the run");
    let mut files = fs::read_dir(&party.homes[0]).unwrap().map(|entry| entry.unwrap().path());
    let file = files.find(|path| path.extension().is_some_and(|it| it == "run")).unwrap();

    // Bo hosts from behind the router, and Ada is the one outside.
    world.service.set_next_name("two.tunnel.test");
    let variables = world.service.variables();
    party.bo =
        world.network.laptop.play(party.homes[1].path(), &variables.each_ref().map(|it| &**it), &WITH_DUEL);
    party.bo.wait_for("Move a run").send("m").wait_for("Import a").send("i").wait_for("Drag the file");
    party
        .bo
        .send(&format!("'{}' \r", file.display()))
        .wait_for("Imported the run")
        .send("h")
        .wait_for("d dummy");
    assert_eq!(dummy_health(&party.bo.text()), health);
    party.bo.open_invitation().wait_for("Open the game").send("o").wait_for("Yes, open it");
    let link = read_link(party.bo.send("y"), SECOND_URL);
    party.bo.send("r");

    party.ada = world.play_outside(party.homes[0].path(), &["join", &link]);
    party.ada.wait_for("I am Ada").send("a");
    answer(&mut party.bo, "Someone asks to play Ada", "V");
    party.ada.wait_for("@ Ada");
    party.cy.go_to(&link).wait_for("I am Cy");
    party.cy.send_keys("a");
    answer(&mut party.bo, "Someone asks to play Cy", "V");
    party.cy.wait_for("\nCy\n");
    assert_eq!(party.cy.state("party.heroes[0].name[0]"), "Cy");
    party.each(wait_for_return);
    assert!(Some(party.fight("again")) < health);
}

#[test]
#[ignore = "needs root, iproute2, nftables, OpenSSH, nginx and Chromium"]
fn on_a_server_visitors_keep_their_addresses_and_a_personal_code_outlasts_the_link() {
    let Some(world) = World::enter() else { return };
    let (home, host) = (home(), &world.network.host);
    fs::write(home.path().join("room.toml"), ROOM).unwrap();
    let mut serve = host.command("env");
    serve.args(world.service.variables()).args([
        BINARY,
        "serve",
        "--tunnel",
        "localhost.run",
        "--data",
        "data",
    ]);
    serve.args(["--scenario", "room.toml", "--admin-token", "local"]).current_dir(&home);
    let mut server = KillOnDrop(serve.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    read_line(&mut server.0);
    assert_eq!(read_line(&mut server.0), format!("reachable at {FIRST_URL}"));

    let mut bo = world.play_outside(home.path(), &["join", FIRST_URL, "--name", "Bo"]);
    bo.wait_for(AT_THE_START).walk_east(1);
    let mut cy = browser();
    cy.go_to(&format!("{FIRST_URL}/join/dungeon")).wait_for("Your name");
    cy.send_keys("Cy\r");
    cy.wait_for("save your personal code");
    cy.send_keys("ll\x1bL");
    let screen = cy.wait_for("secret-");
    let code = screen.split([' ', '│', '\n']).find(|word| word.starts_with("secret-")).unwrap();
    let list = run_ok(host.command(BINARY).args(["admin", "--admin-token", "local", "list", "--json"]));
    assert_eq!(list.matches(OUTSIDE_ADDRESS).count(), 2, "{list}");

    // Bo's connection outlasts the old name, so he learns the new one, and reconnects there by himself.
    world.service.rename("two.tunnel.test");
    assert_eq!(read_line(&mut server.0), format!("reachable at {SECOND_URL}"));
    bo.open_invitation().wait_for(SECOND_URL).send("r");
    world.service.kill_client();
    bo.wait_for("Reconnecting").wait_until("the game", |text| !text.contains("Reconnecting")).quit_at_once();

    cy.go_to(&format!("{SECOND_URL}/join/dungeon")).wait_for("Who are you?");
    cy.evaluate(&format!(
        "{{ const clipboardData = new DataTransfer(); clipboardData.setData('text/plain', ' {code}\\n');
         document.body.dispatchEvent(new ClipboardEvent('paste', {{ clipboardData, bubbles: true }})) }}"
    ));
    cy.wait_for("#··@··#");
    world.play_outside(home.path(), &["join", SECOND_URL]).wait_for(ONE_STEP_EAST);
}
