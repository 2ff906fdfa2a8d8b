use std::{net::IpAddr, path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use super::common::{NetArgs, all_cores, parse_threads, say};
use crate::server::{self, Options};

#[derive(clap::Args)]
pub struct Args {
    /// 0 picks a free one.
    #[arg(long, default_value_t = 5151)]
    port: u16,
    /// Do not open a browser.
    #[arg(long)]
    no_open: bool,
    /// Where games are kept. [default: `tengen` in your system's folder for application data]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Let other people join, by the link that is printed. With no address, on every network.
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "0.0.0.0")]
    listen: Option<IpAddr>,
    /// A name that others reach this machine by; may be repeated.
    #[arg(long, value_name = "NAME", requires = "listen")]
    host: Vec<String>,
    /// Make a new link, so that the old one no longer works.
    #[arg(long, requires = "listen")]
    new_link: bool,
    /// Seconds that a rival may be away before the game can be claimed.
    #[arg(long, default_value_t = 120, value_name = "SECONDS", requires = "listen")]
    patience: u64,
    /// Games that the computer thinks about at once. Without --listen, analysis uses as many.
    #[arg(long, default_value_t = all_cores(), value_parser = parse_threads)]
    threads: usize,
    #[command(flatten)]
    net: NetArgs,
}

pub fn run(args: Args) -> Result<()> {
    let Args { port, no_open, data_dir, listen, host, new_link, patience, threads, net } = args;
    let data_dir = data_dir.or_else(|| Some(dirs::data_dir()?.join("tengen")));
    let data_dir =
        data_dir.context("there is no folder for application data: name one with --data-dir")?;
    let kept_in = data_dir.display().to_string();
    let options = Options {
        listen,
        port,
        host_names: host,
        new_link,
        patience: Duration::from_secs(patience),
        data_dir,
        threads,
        nets: net.load()?,
    };
    server::serve(options, |links| {
        let invitations: String =
            links[1..].iter().map(|link| format!("Others can join at {link}\n")).collect();
        say!(
            "The board is at {}\n{invitations}Games are kept in {kept_in}. Ctrl-C stops the server.",
            links[0]
        );
        if !no_open && let Err(error) = open::that_detached(&links[0]) {
            eprintln!("warning: cannot open a browser: {error}");
        }
        Ok(())
    })
}
