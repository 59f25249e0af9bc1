//! Tests the manual's nginx configuration, with the players in another network namespace.

use std::fs;

use super::*;
use crate::rig::namespaces::{LOCAL as PROXY, Side, enter_namespace, run_in_remote};
use crate::rig::tunnel_service::write_certificate;

#[test]
#[ignore = "needs root, iproute2, nginx and Chromium"]
fn a_browser_and_a_terminal_play_through_nginx_from_another_host() {
    match enter_namespace() {
        None => {}
        Some(Side::Local(remote)) => serve(&remote),
        Some(Side::Remote(certificate)) => play(&certificate),
    }
}

fn serve(remote: &str) {
    let url = format!("https://{PROXY}/torchbound");
    let flags = ["--trusted-proxies", "127.0.0.1", "--public-url", &url];
    let server = Server::start(Some(LANES), &flags);
    let home = server.home();
    write_certificate(home, PROXY);

    let manual = include_str!("../../docs/server.md");
    let recipe = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    let recipe = recipe.replace("127.0.0.1:4747", &server.address).replace("/etc/torchbound/", "");
    let config =
        format!("daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {recipe} }}");
    fs::write(home.join("nginx.conf"), config).unwrap();
    let _nginx =
        KillOnDrop(Command::new("nginx").arg("-p").arg(home).args(["-c", "nginx.conf"]).spawn().unwrap());
    while std::net::TcpStream::connect((PROXY, 443)).is_err() {
        std::thread::yield_now();
    }
    run_in_remote(remote, &home.join("cert.pem").display().to_string());
}

fn play(certificate: &str) {
    let (link, home) = (format!("https://{PROXY}/torchbound/join/dungeon"), UserHome::new());
    let script = format!("SSL_CERT_FILE={certificate} exec \"$0\" join {link} --game dungeon --name Ada");
    let mut ada = Pty::run_script(home.0.path(), &script);
    ada.wait_for(ON_THE_MAP);
    let mut cy = join_game(Browser::open_with(&["--ignore-certificate-errors"], &link), "Cy");
    ada.send_keys("lltfrom afar\r");
    cy.send_keys("ltand I\r");
    for frontend in [&mut ada as &mut dyn Frontend, &mut cy] {
        wait_for_heroes_at(frontend, &[2, 1]);
        frontend.wait_for("Ada: from afar");
        frontend.wait_for("Cy: and I");
    }
    ada.open_invitation().wait_for(&link);
    cy.go_to(&format!("https://{PROXY}/torchbound")).wait_for("Cy with Ada");
    cy.click("Other games").wait_for("Ada, Cy");
}
