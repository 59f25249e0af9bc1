use super::*;

#[test]
fn a_bad_settings_file_gets_one_line_with_its_name_and_the_remedy() {
    let ada = Person::with_settings("bell = false\nmuose = false\n");
    let mut pty = ada.run(&[]);
    assert_eq!(pty.wait_for_exit().exit_code(), 1);
    let expected = "line 2: there is no setting `muose`. Did you mean `mouse`?";
    assert_eq!(pty.text().trim(), format!("torchbound: {}, {expected}", ada.settings().display()));
    assert!(pty.is_restored());
}

#[test]
fn the_file_is_found_by_flag_by_variable_or_in_the_config_folder() {
    let config = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    for (script, file) in [
        (r#""$0" --settings mine.toml"#, "mine.toml"),
        (r#"TORCHBOUND_SETTINGS=mine.toml "$0" join localhost"#, "mine.toml"),
        (r#"unset TORCHBOUND_DATA; HOME="$PWD" "$0""#, &format!("{config}/torchbound/settings.toml")),
    ] {
        let ada = Person::new("Ada");
        let path = ada.home.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "bell = 3").unwrap();
        Pty::run_script(ada.home.path(), script).wait_for(&format!("{file}, line 1"));
    }
}

#[test]
fn an_option_takes_effect_at_once_and_is_there_next_time() {
    let (server, ada) =
        (Server::start(Some(EMPTY_ROOM), &[]), Person::with_settings("# Mine\nmouse = true\n"));
    let mut pty = ada.join(&server.address);
    assert!(pty.reports_mouse());
    pty.send("O").wait_for("Key preset").send("up").wait_for("Key preset    WASD");
    assert!(!pty.reports_mouse());
    assert_eq!(fs::read_to_string(ada.settings()).unwrap(), "# Mine\nmouse = false\npreset = \"wasd\"\n");
    pty.send("\x03\x03").wait_for_exit();
    assert!(!ada.join(&server.address).wait_for("wasd move").reports_mouse());
}

#[test]
fn a_failure_to_save_is_shown_at_once_and_on_exit() {
    let (server, ada) = (Server::start(Some(EMPTY_ROOM), &[]), Person::with_settings(""));
    let mut pty = ada.join(&server.address);
    fs::write(ada.settings(), "half an edit = ").unwrap();
    pty.send("Op").wait_for("Your options are not saved").wait_for("WASD").send("\x03\x03").wait_for_exit();
    assert!(pty.is_restored() && pty.text().contains("Your options are not saved"), "{}", pty.text());
    assert_eq!(fs::read_to_string(ada.settings()).unwrap(), "half an edit = ");
}
