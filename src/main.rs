//! The only binary. It alone knows both the server and the client, and wires them together.

mod cli;
mod commands;
mod companions;
mod config;
mod embedded_server;
mod files;
mod output;
mod signals;
mod simulation;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches};
use cli::{Cli, Command};
use commands::{
    admin, backup, bot, check, completions, join, man, migrate, play, replay, restore, serve, simulate,
};
use files::DataFolder;

fn main() -> ExitCode {
    let Err(error) = run(&Cli::command().get_matches()) else { return ExitCode::SUCCESS };
    writeln!(io::stderr(), "torchbound: {}", protocol::text::printable(&format!("{error:#}"))).ok();
    ExitCode::FAILURE
}

fn run(matches: &ArgMatches) -> anyhow::Result<()> {
    let cli = Cli::from_arg_matches(matches)?;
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
            Some(Command::Restore(args)) => restore::run(args),
            Some(Command::Migrate(args)) => tokio::task::block_in_place(|| migrate::run(args)),
            Some(Command::Admin(args)) => admin::run(args).await,
            Some(Command::Check(args)) => check::run(args),
            Some(Command::Completions(args)) => completions::run(&args, Cli::command()),
            Some(Command::Man) => man::run(Cli::command()),
        }
    });
    // A name lookup that hangs must not keep the process alive.
    runtime.shutdown_background();
    outcome
}
