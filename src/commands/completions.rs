use anyhow::Result;
use clap_complete::Shell;

use crate::file_io::print;

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(args: &Args, mut cli: clap::Command) -> Result<()> {
    // Buffer the script, because `generate` panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "torchbound", &mut script);
    print(script)
}
