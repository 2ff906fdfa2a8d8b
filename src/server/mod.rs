//! The board in the browser. docs/play.md is the manual, and web/ holds the page.

mod host;
mod http;
mod socket;
mod store;

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener},
    path::PathBuf,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use tokio::sync::mpsc;

use crate::net::Nets;
use host::{Mail, Thinkers};
use http::Site;
use store::Database;

const WAITING_EVENTS: usize = 256;

pub struct Options {
    /// Where to listen for other people. `None` is loopback, for one.
    pub listen: Option<IpAddr>,
    pub port: u16,
    pub host_names: Vec<String>,
    pub new_link: bool,
    /// How long a rival who has left is waited for.
    pub patience: Duration,
    pub data_dir: PathBuf,
    pub threads: usize,
    pub nets: Nets,
}

/// Serves until the process is stopped. `announce` is given the links, this machine's own first.
pub fn serve(options: Options, announce: impl FnOnce(&[String]) -> Result<()>) -> Result<()> {
    let Options { listen, port, host_names, new_link, patience, data_dir, threads, nets } = options;
    let address = SocketAddr::new(listen.unwrap_or(Ipv4Addr::LOCALHOST.into()), port);
    let listener = TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; try another --port"))?;
    listener.set_nonblocking(true)?;
    let store = Database::open(&data_dir)?;
    let root =
        if listen.is_some() { format!("/{}/", store.link_key(new_link)?) } else { "/".to_owned() };
    let (sender, events) = mpsc::channel(WAITING_EVENTS);
    let thinkers = Thinkers::new(nets, threads, listen.is_some(), sender.clone())?;
    let (hub, stopper) = (
        thread::spawn(move || host::run(store, thinkers, listen.and(Some(patience)), events)),
        sender.clone(),
    );
    ctrlc::set_handler(move || _ = stopper.blocking_send(Mail::Stop))?;

    let hosts = hosts(listener.local_addr()?, &host_names);
    announce(&hosts.iter().map(|host| format!("http://{host}{root}")).collect::<Vec<_>>())?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let site = Site::new(root, host_names, sender.clone());
        tokio::select! {
            () = site.serve(tokio::net::TcpListener::from_std(listener)?) => {}
            () = sender.closed() => {}
        }
        anyhow::Ok(())
    })?;
    hub.join().map_err(|_| anyhow!("an internal fault stopped the server; every game is stored"))
}

/// The ways to reach a listening address, loopback first.
fn hosts(address: SocketAddr, names: &[String]) -> Vec<String> {
    let mut addresses = vec![address.ip()];
    if address.ip().is_unspecified() {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let usable = interfaces
            .filter(|interface| !interface.is_link_local())
            .map(|interface| interface.ip());
        addresses.extend(usable.filter(|ip| ip.is_ipv4() == address.is_ipv4()));
        addresses.sort_by_key(|ip| (ip.is_unspecified(), !ip.is_loopback()));
        addresses.truncate((addresses.len() - 1).max(1));
    }
    let numeric = addresses.into_iter().map(|ip| SocketAddr::new(ip, address.port()).to_string());
    numeric.chain(names.iter().map(|name| format!("{name}:{}", address.port()))).collect()
}
