use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use tempfile::{TempDir, tempdir};

use super::http::get;
use super::process::KillOnDrop;
use super::{poll_until, prerequisites};

pub(crate) struct HaProxy {
    pub address: String,
    stats: String,
    _process: KillOnDrop,
    _folder: TempDir,
}

impl HaProxy {
    pub(crate) fn is_installed() -> bool {
        prerequisites::can_run("haproxy", &["-v"], "HAProxy")
    }

    /// Starts `examples/haproxy.cfg` in front of the three nodes.
    pub(crate) fn with_example_config(nodes: [&str; 3]) -> Self {
        let substitute = |config: String, (nth, node)| config.replace(&format!("node{nth}:4747"), node);
        Self::start(&(1..).zip(nodes).fold(include_str!("../../examples/haproxy.cfg").into(), substitute))
    }

    /// Starts HAProxy with `config`, listening on a free port instead of 4747.
    pub(crate) fn start(config: &str) -> Self {
        let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [address, stats] = free.map(|port| port.local_addr().unwrap().to_string());
        let config = config.replace("bind :4747", &format!("bind {address}"));
        let (folder, mut command) = (tempdir().unwrap(), Command::new("haproxy"));
        let stats_page =
            format!("frontend stats\n bind {stats}\n mode http\n timeout client 9s\n stats uri /stats\n");
        fs::write(folder.path().join("haproxy.cfg"), config + &stats_page).unwrap();
        command.args(["-db", "-q", "-n", "1000", "-f", "haproxy.cfg"]).current_dir(&folder);
        let balancer =
            Self { address, stats, _process: KillOnDrop(command.spawn().unwrap()), _folder: folder };
        poll_until("HAProxy listens", || TcpStream::connect(&balancer.stats).is_ok());
        balancer
    }

    pub(crate) fn nodes_up(&self) -> usize {
        get(&self.stats, "/stats;csv")
            .lines()
            .filter(|line| line.contains(",node") && line.contains(",UP,"))
            .count()
    }
}
