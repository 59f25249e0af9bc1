//! The proxy recipe of the manual, with the players on another host.

use std::fs;
use std::process::Child;

use super::*;
use crate::rig::namespaces::{NEAR as PROXY, Part, part, run_far};

#[test]
#[ignore = "it needs root, iproute2, nginx and Chromium"]
fn a_browser_and_a_terminal_play_through_nginx_from_another_host() {
    match part() {
        None => {}
        Some(Part::Near(far)) => serve(&far),
        Some(Part::Far(certificate)) => play(&certificate),
    }
}

fn serve(far: &str) {
    let url = format!("https://{PROXY}/torchbound");
    let flags = ["--trusted-proxies", "127.0.0.1", "--public-url", &url];
    let server = Served::start(Some(LANES), &flags);
    let (home, made) = (server.home(), rcgen::generate_simple_self_signed([PROXY.into()]).unwrap());
    fs::write(home.join("cert.pem"), made.cert.pem()).unwrap();
    fs::write(home.join("key.pem"), made.signing_key.serialize_pem()).unwrap();

    let manual = include_str!("../../docs/server.md");
    let recipe = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    let recipe = recipe.replace("127.0.0.1:4747", &server.address).replace("/etc/torchbound/", "");
    let config =
        format!("daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {recipe} }}");
    fs::write(home.join("nginx.conf"), config).unwrap();
    let _nginx = Nginx(Command::new("nginx").arg("-p").arg(home).args(["-c", "nginx.conf"]).spawn().unwrap());
    while std::net::TcpStream::connect((PROXY, 443)).is_err() {
        std::thread::yield_now();
    }
    run_far(far, &home.join("cert.pem").display().to_string());
}

fn play(certificate: &str) {
    let (link, laptop) = (format!("https://{PROXY}/torchbound/join/dungeon"), Laptop::new());
    let script = format!("SSL_CERT_FILE={certificate} exec \"$0\" join {link} --game dungeon --name Ada");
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

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
