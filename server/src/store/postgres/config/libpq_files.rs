use std::path::{Path, PathBuf};
use std::{env, fs};

pub(super) fn default_tls_file(name: &str) -> Option<PathBuf> {
    in_home(&format!(".postgresql/{name}"), name).filter(|path| path.exists())
}

pub(super) fn default_password_file() -> Option<PathBuf> {
    in_home(".pgpass", "pgpass.conf")
}

fn in_home(on_unix: &str, on_windows: &str) -> Option<PathBuf> {
    match cfg!(windows) {
        true => Some(Path::new(&env::var_os("APPDATA")?).join("postgresql").join(on_windows)),
        false => Some(env::home_dir()?.join(on_unix)),
    }
}

/// The password on the first matching `host:port:database:user:password` line. A `*` matches anything.
pub(super) fn password(file: &Path, expected: [&str; 4]) -> Option<String> {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&fs::metadata(file).ok()?) & 0o077 != 0 {
        return None;
    }
    let text = fs::read(file).ok()?;
    String::from_utf8_lossy(&text).lines().filter(|line| !line.starts_with('#')).find_map(|mut line| {
        for expected in expected {
            line = match (line.strip_prefix("*:"), split_field(line)) {
                (Some(rest), _) => rest,
                (None, (field, rest)) if field == expected => rest?,
                _ => return None,
            };
        }
        Some(split_field(line).0)
    })
}

fn split_field(line: &str) -> (String, Option<&str>) {
    let (mut field, mut chars) = (String::new(), line.chars());
    while let Some(c) = chars.next() {
        match c {
            ':' => return (field, Some(chars.as_str())),
            '\\' => field.push(chars.next().unwrap_or('\\')),
            _ => field.push(c),
        }
    }
    (field, None)
}

/// The parameters under `[name]`, in the user's service file or else the system's.
pub(super) fn service(name: &str) -> Result<Vec<(String, String)>, String> {
    let user_file = env::var_os("PGSERVICEFILE").map(PathBuf::from);
    let user_file = user_file.or_else(|| in_home(".pg_service.conf", ".pg_service.conf"));
    // libpq fixes the system folder at build time. These are the folders on Debian, Red Hat and Fedora.
    let defaults = || ["/etc/postgresql-common", "/etc/sysconfig/pgsql", "/etc"].map(PathBuf::from).to_vec();
    let folders = env::var_os("PGSYSCONFDIR").map_or_else(defaults, |folder| vec![folder.into()]);
    let heading = format!("[{name}]");
    for path in user_file.into_iter().chain(folders.iter().map(|folder| folder.join("pg_service.conf"))) {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let mut lines = (1..).zip(text.lines().map(str::trim));
        if lines.any(|(_, line)| line.starts_with(&heading)) {
            let section = lines.take_while(|(_, line)| !line.starts_with('['));
            let pair = |(number, line): (u32, &str)| match line.split_once('=') {
                Some((key, value)) => Ok((key.to_owned(), value.to_owned())),
                None => Err(format!("line {number} of {} is not KEY=VALUE", path.display())),
            };
            return section
                .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
                .map(pair)
                .collect();
        }
    }
    Err(format!(
        "no service file has {heading}; add it to ~/.pg_service.conf, or name the file in PGSERVICEFILE"
    ))
}
