//! Skips a test that needs a missing program. If `SKIP_NO_TESTS` is set, the test fails instead.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::{env, thread};

/// Whether `program` runs successfully. If not, reports the test as skipped, and the caller should return.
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
    // Writes straight to stderr, because the test harness hides `eprintln!` in a test that passes.
    let test = thread::current();
    writeln!(io::stderr(), "SKIPPED {}: it needs {missing}", test.name().unwrap_or("a test")).ok();
}
