//! A single man page covers all commands, so that it is easy to install.

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::file_io::print;

pub(crate) fn run(cli: Command) -> Result<()> {
    let (mut cli, mut page) = (cli.disable_help_subcommand(true), Vec::new());
    cli.build();
    let man = Man::new(cli.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    render_command(&cli, "SYNOPSIS", &mut page)?;
    print(page)
}

fn render_command(command: &Command, heading: &str, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command.clone());
    Roff::new().control("SH", [heading]).to_writer(page)?;
    for section in
        [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section]
    {
        let mut text = Vec::new();
        section(&man, &mut text)?;
        for line in String::from_utf8_lossy(&text).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
    }
    if let Some(examples) = command.get_after_help() {
        let mut roff = Roff::new();
        roff.control("PP", []).control("nf", []).text([roman(examples.to_string())]).control("fi", []);
        roff.to_writer(page)?;
    }
    for subcommand in command.get_subcommands() {
        render_command(subcommand, &subcommand.get_bin_name().unwrap_or_default().to_uppercase(), page)?;
    }
    Ok(())
}
