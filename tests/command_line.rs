use std::process::{Output, Stdio};

use tempfile::tempdir;

use crate::rig::*;

const PRINTING_COMMANDS: [&[&str]; 7] = [
    &["--help"],
    &["--version"],
    &["man"],
    &["completions", "zsh"],
    &["serve", "--print-config"],
    &["simulate", "--seeds", "0..1", "--style", "reckless"],
    &["simulate", "--seeds", "0..1", "--style", "reckless", "--json"],
];

fn run(arguments: &[&str], stdout_target: impl Into<Stdio>) -> (Option<i32>, String, String) {
    let home = tempdir().unwrap();
    let Output { status, stdout, stderr } =
        torchbound(home.path()).args(arguments).stdout(stdout_target).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for arguments in PRINTING_COMMANDS {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(run(arguments, writer), (Some(0), String::new(), String::new()), "{arguments:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_to_a_full_disk_is_a_failure() {
    // Skips the first two commands, `--help` and `--version`, because clap prints those itself.
    for arguments in &PRINTING_COMMANDS[2..] {
        let (code, _, stderr) = run(arguments, std::fs::File::create("/dev/full").unwrap());
        assert!(code == Some(1) && stderr.contains("No space left"), "{arguments:?}: {stderr}");
    }
}

#[test]
fn a_mistyped_flag_exits_with_2_and_names_the_right_one() {
    let (code, _, stderr) = run(&["serve", "--lisen", "127.0.0.1:0"], Stdio::null());
    assert!(code == Some(2) && stderr.contains("--listen"), "{stderr}");
}

#[test]
fn the_man_page_and_the_completions_have_the_flags_of_inner_commands() {
    for arguments in [&["man"][..], &["completions", "bash"], &["completions", "fish"]] {
        let text = run(arguments, Stdio::piped()).1.replace('\\', "");
        assert!(text.contains("trusted-proxies") && text.contains("unban"), "{arguments:?}");
    }
}
