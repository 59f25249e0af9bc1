//! Programs that some tests need, and that a machine may not have.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::{env, thread};

/// If it does not, the test is to be skipped, and this says so. In CI, nothing may be skipped.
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
    // The harness would hide what `eprintln!` says in a test that passes.
    let test = thread::current();
    writeln!(io::stderr(), "SKIPPED {}: it needs {missing}", test.name().unwrap_or("a test")).ok();
}
