//! The proxy recipe of the manual, with the players on another host.

use std::process::Child;
use std::{env, fs, process};

use super::*;

const TEST: &str = "guests::far_away::a_browser_and_a_terminal_play_through_nginx_from_another_host";
/// From the range that is kept for benchmarks, and only inside the test's own namespaces.
const PROXY: &str = "198.18.0.1";
const PLAYERS: &str = "198.18.0.2";
const PART: &str = "FAR_AWAY_PART";

/// It runs itself twice more: as the server's machine in one network namespace, and as the players' in another.
#[test]
#[ignore = "it needs root, iproute2, nginx and Chromium"]
fn a_browser_and_a_terminal_play_through_nginx_from_another_host() {
    match env::var(PART).ok().as_deref().and_then(|part| part.split_once(' ')) {
        None => {
            let [near, far] = ["near", "far"].map(Namespace::new);
            ip(&format!("link add wire netns {} type veth peer name wire netns {}", near.0, far.0));
            for (Namespace(name), address) in [(&near, PROXY), (&far, PLAYERS)] {
                ip(&format!("-n {name} address add {address}/24 dev wire"));
                ["wire", "lo"].iter().for_each(|device| ip(&format!("-n {name} link set {device} up")));
            }
            run_in(&near.0, &format!("server {}", far.0));
        }
        Some(("server", far)) => serve(far),
        Some((_, certificate)) => play(certificate),
    }
}

fn serve(far: &str) {
    let url = format!("https://{PROXY}/torchbound");
    let flags = ["--trusted-proxies", "127.0.0.1", "--public-url", &url];
    let server = Served::start(Some(LANES), &flags);
    let (home, made) = (server.home(), rcgen::generate_simple_self_signed([PROXY.into()]).unwrap());
    fs::write(home.join("cert.pem"), made.cert.pem()).unwrap();
    fs::write(home.join("key.pem"), made.signing_key.serialize_pem()).unwrap();

    let manual = include_str!("../../docs/hosting.md");
    let recipe = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    let recipe = recipe.replace("127.0.0.1:4747", &server.address).replace("/etc/torchbound/", "");
    let config =
        format!("daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {recipe} }}");
    fs::write(home.join("nginx.conf"), config).unwrap();
    let _nginx = Nginx(Command::new("nginx").arg("-p").arg(home).args(["-c", "nginx.conf"]).spawn().unwrap());
    while std::net::TcpStream::connect((PROXY, 443)).is_err() {
        std::thread::yield_now();
    }
    run_in(far, &format!("players {}", home.join("cert.pem").display()));
}

fn play(certificate: &str) {
    let (link, laptop) = (format!("https://{PROXY}/torchbound/join/dungeon"), Laptop::new());
    let script = format!("SSL_CERT_FILE={certificate} exec \"$0\" join {link} --name Ada");
    let mut ada = Pty::run_script(laptop.0.path(), &script);
    ada.sees(ON_THE_MAP);
    let mut cy = enter(Browser::open_with(&["--ignore-certificate-errors"], &link), "Cy");
    ada.types("lltfrom afar\r");
    cy.types("ltand I\r");
    for window in [&mut ada as &mut dyn Window, &mut cy] {
        sees_heroes_at(window, &[2, 1]);
        window.shows("Ada: from afar");
        window.shows("Cy: and I");
    }
    ada.keys("\x1b").sees("Invite a friend").keys("i").sees(&link);
    cy.go_to(&format!("https://{PROXY}/torchbound")).shows("Ada, Cy");
}

fn run_in(namespace: &str, part: &str) {
    let mut command = Command::new("ip");
    command.args(["netns", "exec", namespace]).arg(env::current_exe().unwrap()).env(PART, part);
    let output = command.args([TEST, "--exact", "--ignored"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("1 passed"), "{said}{}", String::from_utf8_lossy(&output.stderr));
}

fn ip(arguments: &str) {
    assert!(Command::new("ip").args(arguments.split(' ')).status().unwrap().success(), "ip {arguments}");
}

struct Namespace(String);

impl Namespace {
    fn new(which: &str) -> Self {
        let name = format!("torchbound-{which}-{}", process::id());
        ip(&format!("netns add {name}"));
        Self(name)
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        Command::new("ip").args(["netns", "delete", &self.0]).status().ok();
    }
}

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
