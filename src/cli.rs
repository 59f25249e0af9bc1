//! The command line. The help, the man page and the completions are generated from these types.

use clap::{Parser, Subcommand};

use crate::commands::{
    admin, backup, bot, check, completions, export, import, join, migrate_to_postgres, play, replay, restore,
    serve, simulate,
};

/// A co-operative, turn-based roguelike for the terminal. With no command, it opens the title screen.
#[derive(Parser)]
#[command(name = "torchbound", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  torchbound                         # play alone, host, join or continue
  torchbound --ssh 0.0.0.0:2222      # the same, and friends can come by ssh
  torchbound join example.org        # join a server
  torchbound serve                   # run one

It exits with 0 on success, 1 on a failure, and 2 on a mistake in the command line.")]
pub(crate) struct Cli {
    #[command(flatten)]
    pub play: play::Args,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run a dedicated server for many games
    #[command(after_help = "Examples:
  torchbound serve --data /var/lib/torchbound --ssh 0.0.0.0:2222
  torchbound serve --tunnel auto
  torchbound serve --config server.toml --print-config")]
    Serve(Box<serve::Args>),
    /// Join a game on a server
    #[command(after_help = "Examples:
  torchbound join example.org --name Ada --game crypt
  torchbound join http://192.168.1.20:4747/join/GAME/CODE")]
    Join(join::Args),
    /// Watch a run again, or export it for a friend
    #[command(after_help = "Examples:
  torchbound replay                        # choose from a list
  torchbound replay --export last.replay   # write the latest run to a file
  torchbound replay last.replay")]
    Replay(replay::Args),
    /// Have a computer player join a game on a server, like anyone else
    #[command(after_help = "Examples:
  torchbound bot localhost --game crypt --class ranger")]
    Bot(bot::Args),
    /// Have bots play whole games on all cores, and report how they fared
    #[command(after_help = "Examples:
  torchbound simulate --heroes 2 --seeds 0..50
  torchbound simulate --style careful,reckless --content my-pack --json")]
    Simulate(simulate::Args),
    /// Copy every saved game to a new file, even while they are being played
    #[command(after_help = "Examples:
  torchbound backup monday.sqlite --data /var/lib/torchbound")]
    Backup(backup::Args),
    /// Put a backup in the place of the saved games, and keep what it replaces
    #[command(after_help = "Examples:
  torchbound restore                 # the latest automatic backup
  torchbound restore monday.sqlite --data /var/lib/torchbound")]
    Restore(restore::Args),
    /// Write an unfinished run to a file, so that a friend can host it
    #[command(after_help = "Examples:
  torchbound export tonight.run                # the run that was played last
  torchbound export tonight.run --game crypt --data /var/lib/torchbound")]
    Export(export::Args),
    /// Add a friend's exported run to the games here
    #[command(after_help = "Examples:
  torchbound import tonight.run --name Cy      # then choose Continue
  torchbound import tonight.run --server --data /var/lib/torchbound")]
    Import(import::Args),
    /// Copy every saved game into a PostgreSQL database, and check the copy
    #[command(after_help = "Examples:
  torchbound migrate --database postgres://torchbound@db.example.org/torchbound")]
    Migrate(migrate_to_postgres::Args),
    /// Moderate a running server: list, announce, remove, ban or delete
    #[command(after_help = "Examples:
  torchbound admin list --server example.org
  torchbound admin remove crypt Bo")]
    Admin(admin::Args),
    /// Name every mistake in a folder of content, with its file and line
    #[command(after_help = "Examples:
  torchbound check my-pack")]
    Check(check::Args),
    /// Print a script with which a shell completes commands and flags
    #[command(after_help = "Examples:
  torchbound completions bash > ~/.local/share/bash-completion/completions/torchbound
  torchbound completions fish > ~/.config/fish/completions/torchbound.fish")]
    Completions(completions::Args),
    /// Print the man page, with every command in it
    #[command(after_help = "Examples:
  torchbound man > ~/.local/share/man/man1/torchbound.1")]
    Man,
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::CommandFactory;

    use super::*;

    /// Asserts that each `torchbound` line parses, and returns the number of such lines.
    fn check_commands_in(text: &str) -> usize {
        let commands =
            text.lines().map(str::trim).filter(|line| line.split(' ').next() == Some("torchbound"));
        let check = |line: &&str| {
            let words = shlex::split(line).unwrap().into_iter().take_while(|word| word != ">" && word != "|");
            assert_eq!(Cli::try_parse_from(words).err().map(|error| error.to_string()), None, "{line}");
        };
        commands.inspect(check).count()
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        let cli = Cli::command();
        for command in cli.get_subcommands().chain([&cli]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(check_commands_in(&help) > 0, "{command} has no example");
        }
    }

    #[test]
    fn every_command_in_the_manual_parses() {
        let pages =
            fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
        let pages = pages.filter(|page| page.extension().is_some_and(|it| it == "md"));
        let manual: String = pages.map(|page| fs::read_to_string(page).unwrap()).collect();
        let scripts = manual.split("```sh").skip(1).filter_map(|rest| rest.split("```").next());
        assert!(scripts.map(check_commands_in).sum::<usize>() > 10);
    }
}
