//! Skips tests that need a program which the machine lacks. `SKIP_NO_TESTS` makes them fail instead.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::{env, thread};

/// On `false` the skip has been reported, and the test should return.
pub(crate) fn can_run(program: &str, arguments: &[&str], what: &str) -> bool {
    let status = Command::new(program).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status();
    let succeeded = status.is_ok_and(|status| status.success());
    if !succeeded {
        skip(what);
    }
    succeeded
}

pub(crate) fn skip(missing: &str) {
    assert!(env::var_os("SKIP_NO_TESTS").is_none(), "this test needs {missing}");
    // The test harness would hide `eprintln!` in a test that passes.
    let test = thread::current();
    writeln!(io::stderr(), "SKIPPED {}: it needs {missing}", test.name().unwrap_or("a test")).ok();
}
