//! A tunnel service of OpenSSH and nginx that answers at `localhost.run`, so that the real preset uses it.

use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::home_network::{Machine, SERVICE_ADDRESS, mount_empty};
use super::{KillOnDrop, poll_until, run_ok};

/// Requests for a host name that is not leased to the tunnel go to this address.
pub(crate) const UNLEASED_UPSTREAM: &str = "127.0.0.1:9000";

const NGINX: &str = r#"daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {} http {
    access_log off;
    server {
        listen 443 ssl;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        location / {
            set $upstream UNLEASED_UPSTREAM;
            if (-f HOME/leased-$host) { set $upstream 127.0.0.1:80; }
            proxy_pass http://$upstream;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection "upgrade";
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
    }
}"#;
const SSHD: &str = "HostKey HOME/host_key\nAuthorizedKeysFile HOME/user_key.pub\nPidFile none\nStrictModes no\n\
    PermitRootLogin yes\nForceCommand sh HOME/session\n";
const SESSION: &str = r#"echo "Read https://localhost.run/docs/, or sign up at https://admin.localhost.run"
announce() {
    name=$(cat HOME/name)
    rm -f HOME/leased-*
    touch "HOME/leased-$name"
    echo "$name tunneled with tls termination, https://$name"
}
trap announce USR1
echo $$ >HOME/session.pid
announce
exec 3<&0
cat <&3 &
while kill -0 $! 2>/dev/null; do wait; done"#;
/// The first value of an option wins, so this signs in with a key where the preset would use none.
const SSH_WRAPPER: &str = r#"#!/bin/sh
echo $$ >HOME/ssh.pid
PATH=${PATH#*:} exec ssh -F none -l root -i HOME/user_key -o PubkeyAuthentication=yes -o UserKnownHostsFile=HOME/known "$@""#;

pub(crate) struct TunnelService {
    home: TempDir,
    _daemons: [KillOnDrop; 2],
}

impl TunnelService {
    /// Tunnels get the host name `one.tunnel.test`, until `set_next_name`.
    pub(crate) fn start(machine: &Machine) -> Self {
        let home = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let text = text
                .replace("HOME", &home.path().display().to_string())
                .replace("UNLEASED_UPSTREAM", UNLEASED_UPSTREAM);
            fs::write(home.path().join(name), text).unwrap()
        };
        write_certificate(home.path(), "*.tunnel.test");
        fs::create_dir(home.path().join("bin")).unwrap();
        let files =
            [("nginx.conf", NGINX), ("sshd.conf", SSHD), ("session", SESSION), ("bin/ssh", SSH_WRAPPER)];
        files.into_iter().chain([("name", "one.tunnel.test")]).for_each(|(name, text)| write(name, text));
        fs::set_permissions(home.path().join("bin/ssh"), fs::Permissions::from_mode(0o755)).unwrap();
        for key in ["host_key", "user_key"] {
            run_ok(
                Command::new("ssh-keygen")
                    .args(["-q", "-t", "ed25519", "-N", "", "-f", key])
                    .current_dir(&home),
            );
        }
        mount_empty("/run/sshd");
        let sshd =
            machine.command("/usr/sbin/sshd").args(["-D", "-f"]).arg(home.path().join("sshd.conf")).spawn();
        let nginx = machine.command("nginx").arg("-p").arg(home.path()).args(["-c", "nginx.conf"]).spawn();
        let daemons = [sshd, nginx].map(|daemon| KillOnDrop(daemon.unwrap()));
        poll_until("the service is up", || {
            [22, 443].iter().all(|&port| TcpStream::connect((SERVICE_ADDRESS, port)).is_ok())
        });
        Self { home, _daemons: daemons }
    }

    /// What a machine needs in its environment to use the service, and to trust its certificate.
    pub(crate) fn variables(&self) -> [String; 2] {
        let home = self.home.path().display();
        [format!("PATH={home}/bin:{}", env::var("PATH").unwrap()), format!("SSL_CERT_FILE={home}/cert.pem")]
    }

    pub(crate) fn set_next_name(&self, name: &str) {
        fs::write(self.home.path().join("name"), name).unwrap();
    }

    /// Changes the running tunnel's host name, as a free service does after some hours.
    pub(crate) fn rename(&self, name: &str) {
        self.set_next_name(name);
        kill_process(read_pid(&self.home.path().join("session.pid")).unwrap(), Signal::USR1).unwrap();
    }

    /// The latest `ssh` that a host has started. `None` if there has been none.
    pub(crate) fn client(&self) -> Option<Pid> {
        read_pid(&self.home.path().join("ssh.pid"))
    }

    pub(crate) fn kill_client(&self) {
        kill_process(self.client().unwrap(), Signal::KILL).unwrap();
    }
}

pub(crate) fn read_pid(file: &Path) -> Option<Pid> {
    Pid::from_raw(fs::read_to_string(file).ok()?.trim().parse().ok()?)
}

/// Writes a self-signed `cert.pem`, and its `key.pem`.
pub(crate) fn write_certificate(folder: &Path, name: &str) {
    let made = rcgen::generate_simple_self_signed([name.into()]).unwrap();
    fs::write(folder.join("cert.pem"), made.cert.pem()).unwrap();
    fs::write(folder.join("key.pem"), made.signing_key.serialize_pem()).unwrap();
}
