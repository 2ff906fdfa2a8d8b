//! The routes, and who may use them.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::anyhow;
use axum::{
    Router,
    extract::{Request, State, WebSocketUpgrade},
    http::{HeaderMap, HeaderName, StatusCode, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::TcpListener,
    sync::{Semaphore, mpsc},
};

use super::{host::Mail, socket};

const MAX_PAGES: usize = 200;
/// Connections that have not become a page's socket. Each has a few seconds to ask for something.
const MAX_CONNECTIONS: usize = 400;
const REQUEST_TIME: Duration = Duration::from_secs(10);

macro_rules! assets {
    ($($kind:literal: $($name:literal)*;)*) => {
        &[$($(($name, $kind, include_str!(concat!("../../web/", $name))),)*)*]
    };
}

const ASSETS: &[(&str, &str, &str)] = assets! {
    "text/html": "play.html";
    "text/css": "base.css" "play.css";
    "image/svg+xml": "icon.svg";
    "text/javascript":
        "board.js" "dom.js" "play.js" "transport.js" "vendor/preact.js" "words/en.js" "words/zh.js" "words/say.js"
        "page/app.js" "page/archive.js" "page/dialogs.js" "page/files.js" "page/game.js" "page/hub.js" "page/lobby.js"
        "page/route.js" "page/setup.js" "page/stage.js" "page/state.js" "page/ui.js"
        "study/analysis.js" "study/desk.js" "study/review.js" "study/study.js" "study/tools.js" "study/tree.js";
};

const SAFETY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Site {
    /// `/`, or with `--listen` the secret `/KEY/` that everything is under.
    root: String,
    /// The names that we go by, besides `localhost` and addresses.
    names: Vec<String>,
    hub: mpsc::Sender<Mail>,
    pages: Arc<Semaphore>,
    next_client: AtomicU64,
}

impl Site {
    pub fn new(root: String, names: Vec<String>, hub: mpsc::Sender<Mail>) -> Self {
        Self {
            root,
            names,
            hub,
            pages: Arc::new(Semaphore::new(MAX_PAGES)),
            next_client: AtomicU64::new(0),
        }
    }

    pub async fn serve(self, listener: TcpListener) {
        let service = TowerToHyperService::new(self.router());
        let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Most likely out of file handles, which time mends.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let Ok(permit) = permits.clone().try_acquire_owned() else {
                let busy = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\nToo many connections.\n";
                let _ = stream
                    .into_std()
                    .and_then(|mut stream| std::io::Write::write(&mut stream, busy.as_bytes()));
                continue;
            };
            let _ = stream.set_nodelay(true);
            let mut builder = http1::Builder::new();
            builder
                .timer(TokioTimer::new())
                .header_read_timeout(REQUEST_TIME)
                .max_buf_size(64 << 10);
            let connection =
                builder.serve_connection(TokioIo::new(stream), service.clone()).with_upgrades();
            tokio::spawn(async move { (connection.await, drop(permit)) });
        }
    }

    fn router(self) -> Router {
        let root = self.root.clone();
        let mut router = Router::new().route(&format!("{root}socket"), get(open_socket));
        for &(name, kind, contents) in ASSETS {
            let path = format!("{root}{}", if kind == "text/html" { "" } else { name });
            let kind = [(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))];
            router = router.route(&path, get(async move || (SAFETY_HEADERS, kind, contents)));
        }
        if root != "/" {
            // Chat programs often cut the last slash off a link.
            let redirect = Redirect::temporary(&root);
            router = router.route(root.trim_end_matches('/'), get(async move || redirect));
        }
        let site = Arc::new(self);
        router
            .fallback(async || {
                (StatusCode::NOT_FOUND, "Use the whole link that `tengen play` printed.\n")
            })
            .layer(middleware::from_fn_with_state(site.clone(), guard))
            .with_state(site)
    }

    /// Another site's page can reach us through a name that it points here, or from its own origin.
    fn objection(&self, headers: &HeaderMap) -> Option<&'static str> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
        let is_ours = |authority: Authority| {
            let name = authority.host().trim_matches(['[', ']']);
            let is_named = |known: &str| known.eq_ignore_ascii_case(name);
            let is_reachable = |address: IpAddr| address.is_loopback() || self.root != "/";
            is_named("localhost")
                || self.names.iter().any(|known| is_named(known))
                || name.parse().is_ok_and(is_reachable)
        };
        let is_same = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, origin)| origin.eq_ignore_ascii_case(host))
        };
        if !host.parse().is_ok_and(is_ours) {
            Some(
                "This server does not go by that host name. Use its address, or start it with --host NAME.\n",
            )
        } else if headers
            .get(header::ORIGIN)
            .is_some_and(|origin| !origin.to_str().is_ok_and(is_same))
        {
            Some("Pages of other sites may not use this server.\n")
        } else {
            None
        }
    }
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    match site.objection(request.headers()) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    }
}

async fn open_socket(State(site): State<Arc<Site>>, upgrade: WebSocketUpgrade) -> Response {
    let max_bytes = socket::MAX_FILE_BYTES[usize::from(site.root != "/")];
    let upgrade = upgrade.max_message_size(max_bytes).max_frame_size(max_bytes);
    upgrade.on_upgrade(async move |mut socket| match site.pages.clone().try_acquire_owned() {
        Ok(_permit) => {
            socket::converse(
                socket,
                site.next_client.fetch_add(1, Relaxed),
                max_bytes,
                site.hub.clone(),
            )
            .await
        }
        // Said over the socket, because a page cannot read why a handshake failed.
        Err(_) => drop(
            socket::refuse(&mut socket, &anyhow!("the server is full: it takes {MAX_PAGES} pages"))
                .await,
        ),
    })
}
