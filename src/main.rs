mod bind_and_lan_address;
mod cli;
mod commands;
mod companions;
mod config;
mod content_pack;
mod data_folder;
mod embedded_server;
mod file_io;
mod hosting;
mod mdns;
mod run_files;
mod simulation;
mod stop_signal;
mod tunnel;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use cli::{Cli, Command};
use commands::*;

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    writeln!(io::stderr(), "torchbound: {}", protocol::text::printable(&format!("{error:#}"))).ok();
    ExitCode::FAILURE
}

fn run(cli: Cli) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        match cli.command {
            None => play::run(cli.play).await,
            Some(Command::Serve(args)) => serve::run(*args).await,
            Some(Command::Join(args)) => join::run(args).await,
            Some(Command::Replay(args)) => replay::run(args).await,
            Some(Command::Bot(args)) => bot::run(args).await,
            Some(Command::Simulate(args)) => simulate::run(&args),
            Some(Command::Backup(args)) => backup::run(args),
            Some(Command::Restore(args)) => restore::run(args),
            Some(Command::Export(args)) => tokio::task::block_in_place(|| export::run(args)),
            Some(Command::Import(args)) => tokio::task::block_in_place(|| import::run(args)),
            Some(Command::Migrate(args)) => tokio::task::block_in_place(|| migrate_to_postgres::run(args)),
            Some(Command::Admin(args)) => admin::run(args).await,
            Some(Command::Check(args)) => check::run(args),
            Some(Command::Completions(args)) => completions::run(&args, Cli::command()),
            Some(Command::Man) => man::run(Cli::command()),
        }
    });
    // A hanging DNS lookup must not keep the process alive.
    runtime.shutdown_background();
    outcome
}
