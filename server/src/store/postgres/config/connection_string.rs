//! Parses libpq connection strings: a URL, `key=value` pairs, or just a database name.
//!
//! A web URL parser would not do: a libpq URL can have several hosts, and `?` or `#` in its password.

use std::str::Chars;

use percent_encoding::percent_decode_str;

use super::parameters::Parameters;

const SYNTAX_HINT: &str = "give it as postgres://USER:PASSWORD@HOST/NAME, or as \"host=HOST dbname=NAME\"";

pub(super) fn parse(text: &str) -> Result<Parameters, String> {
    let (text, mut parameters) = (text.trim(), Parameters::default());
    match strip_scheme(text) {
        Some(url) => parse_url(url, &mut parameters)?,
        None if text.contains('=') => parse_pairs(text, &mut parameters)?,
        None if text.contains([':', '@', '/']) => return Err(SYNTAX_HINT.into()),
        None => parameters.set("dbname", text)?,
    }
    Ok(parameters)
}

/// Whether the text may be a URL with an unescaped `/` in its password, which would end the host too early.
pub(super) fn is_ambiguous(text: &str) -> bool {
    let Some(url) = strip_scheme(text.trim()) else { return false };
    split_credentials(url).1.contains('@')
        && url.rsplit_once('@').is_some_and(|(before, _)| before.contains(':'))
}

fn strip_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once("://")?;
    ["postgres", "postgresql"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(rest)
}

/// Splits at the last `@` before the path. libpq splits at the first, but a host name cannot contain `@`.
fn split_credentials(url: &str) -> (&str, &str) {
    let Some(first) = url.find(['@', '/']).filter(|&at| url[at..].starts_with('@')) else { return ("", url) };
    let hosts_end = url[first..].find(['/', '?']).map_or(url.len(), |length| first + length);
    let last = url[..hosts_end].rfind('@').unwrap_or(first);
    (&url[..last], &url[last + 1..])
}

fn parse_url(url: &str, parameters: &mut Parameters) -> Result<(), String> {
    let (credentials, rest) = split_credentials(url);
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (hosts, name) = rest.split_once('/').unwrap_or((rest, ""));
    if credentials.contains("password=") && credentials.contains('?') {
        return Err("write @ in its password as %40".into());
    }
    // Reject `USER:/PASSWORD@HOST`, which would parse as a host named USER and send the password there.
    if hosts.ends_with(':') && (name.contains('@') || query.contains('@')) {
        return Err("write / in its password as %2F".into());
    }
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = hosts.split(',').map(split_port).collect::<Result<_, _>>()?;
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    for (key, value) in
        [("user", user), ("host", &hosts), ("port", &ports), ("dbname", name), ("password", password)]
    {
        if !value.is_empty() {
            parameters.set(key, &decode(value)?)?;
        }
    }
    let mut follows_password = false;
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let set = match pair.split_once('=') {
            Some(("ssl", "true")) => parameters.set("sslmode", "require"),
            Some((key, value)) => parameters.set(&decode(key)?, &decode(value)?),
            None => Err("each parameter in its URL needs an = and a value".into()),
        };
        let remedy = "write & in a password as %26";
        set.map_err(|why| if follows_password { redacted_error(remedy) } else { why })?;
        follows_password |= pair.contains("password=");
    }
    Ok(())
}

fn split_port(host: &str) -> Result<(&str, &str), String> {
    let Some(bracketed) = host.strip_prefix('[') else {
        return Ok(host.split_once(':').unwrap_or((host, "")));
    };
    match bracketed.split_once(']') {
        Some((address, "")) => Ok((address, "")),
        Some((address, port)) if port.starts_with(':') => Ok((address, &port[1..])),
        _ => Err("write an IPv6 address as [ADDRESS] or [ADDRESS]:PORT".into()),
    }
}

fn decode(text: &str) -> Result<String, String> {
    let decoded = percent_decode_str(text).decode_utf8().ok().filter(|text| !text.contains('\0'));
    decoded
        .map(Into::into)
        .ok_or_else(|| "a % in its URL stands for no character; write % itself as %25".into())
}

fn parse_pairs(mut text: &str, parameters: &mut Parameters) -> Result<(), String> {
    let mut follows_password = false;
    while !text.is_empty() {
        let pair =
            parse_pair(text).and_then(|(key, value, rest)| parameters.set(key, &value).map(|()| (key, rest)));
        let (key, rest) = pair.map_err(|why| {
            if follows_password { redacted_error("put a password in 'single quotes'") } else { why }
        })?;
        follows_password |= key.ends_with("password");
        text = rest.trim_start();
    }
    Ok(())
}

fn parse_pair(text: &str) -> Result<(&str, String, &str), String> {
    let (key, rest) = text.split_once('=').ok_or(SYNTAX_HINT)?;
    let (key, rest) = (key.trim_end(), rest.trim_start());
    if !key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(SYNTAX_HINT.into());
    }
    let mut chars = rest.strip_prefix('\'').unwrap_or(rest).chars();
    let value = parse_value(&mut chars, rest.starts_with('\'')).ok_or("a quote in it is not closed")?;
    Ok((key, value, chars.as_str()))
}

fn parse_value(chars: &mut Chars<'_>, is_quoted: bool) -> Option<String> {
    let mut value = String::new();
    loop {
        match chars.next() {
            Some('\\') => value.extend(chars.next()),
            Some('\'') if is_quoted => return Some(value),
            Some(c) if is_quoted || !c.is_ascii_whitespace() => value.push(c),
            _ => return (!is_quoted).then_some(value),
        }
    }
}

/// An error that does not quote the text after a password, since that text may be part of the password.
fn redacted_error(remedy: &str) -> String {
    format!("what follows its password is not a known parameter; {remedy}")
}
