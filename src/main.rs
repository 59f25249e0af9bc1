//! The only binary. It alone knows both the server and the client, and wires them together.

mod commands;
mod companions;
mod config;
mod files;
mod home;
mod signals;
mod simulation;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::{admin, backup, bot, check, join, migrate, play, replay, serve, simulate};
use files::DataFolder;

/// A co-operative, turn-based roguelike for the terminal. With no command, it opens the title screen.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(flatten)]
    play: play::Args,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a dedicated server for many games
    Serve(Box<serve::Args>),
    /// Join a game on a server
    Join(join::Args),
    /// Watch a run again, or export it for a friend
    Replay(replay::Args),
    /// Have a computer player join a game on a server, like anyone else
    Bot(bot::Args),
    /// Have bots play whole games on all cores, and report how they fared
    Simulate(simulate::Args),
    /// Copy every saved game to a new file, even while they are being played
    Backup(backup::Args),
    /// Copy every saved game into a PostgreSQL database, and check the copy
    Migrate(migrate::Args),
    /// Give an order to a running server
    Admin(admin::Args),
    /// Name every mistake in a folder of content, with its file and line
    Check(check::Args),
}

fn main() -> ExitCode {
    let Err(error) = run(&Cli::command().get_matches()) else { return ExitCode::SUCCESS };
    writeln!(io::stderr(), "torchbound: {}", protocol::text::printable(&format!("{error:#}"))).ok();
    ExitCode::FAILURE
}

fn run(matches: &ArgMatches) -> anyhow::Result<()> {
    let cli = Cli::from_arg_matches(matches)?;
    server::install_crypto();
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        match cli.command {
            None => play::run(cli.play).await,
            Some(Command::Serve(args)) => serve::run(*args).await,
            Some(Command::Join(args)) => join::run(args).await,
            Some(Command::Replay(args)) => {
                let given = matches.subcommand_matches("replay").unwrap_or(matches);
                replay::run(args, DataFolder::from_arg_matches(given)?).await
            }
            Some(Command::Bot(args)) => bot::run(args).await,
            Some(Command::Simulate(args)) => simulate::run(&args),
            Some(Command::Backup(args)) => backup::run(args),
            Some(Command::Migrate(args)) => tokio::task::block_in_place(|| migrate::run(args)),
            Some(Command::Admin(args)) => admin::run(args).await,
            Some(Command::Check(args)) => check::run(args),
        }
    });
    // A name lookup that hangs must not keep the process alive.
    runtime.shutdown_background();
    outcome
}
