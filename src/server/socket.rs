//! One page's WebSocket: its limits, and its messages to and from the hub.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::extract::ws::{Message, WebSocket};
use tokio::{sync::mpsc, time};

use super::host::Mail;
use crate::table::{ClientId, Event, answer::Answer, request::Request};

/// For a record: from the one player on loopback, and from anyone on the network.
pub const MAX_FILE_BYTES: [usize; 2] = [64 << 20, 2 << 20];
/// The longest game takes a quarter of this.
const MAX_REQUEST_BYTES: usize = 16 << 10;
/// Messages a second, and in one burst.
const RATE: f32 = 30.0;
const BURST: f32 = 120.0;
const OUTBOX_MESSAGES: usize = 512;
/// Browsers answer pings by themselves, so three unanswered ones mean that the page is gone.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const LINGER: Duration = Duration::from_millis(500);
const SILENCE: Duration = Duration::from_secs(16);

pub async fn converse(
    mut socket: WebSocket,
    id: ClientId,
    max_bytes: usize,
    hub: mpsc::Sender<Mail>,
) {
    if let Err(error) = relay(&mut socket, id, max_bytes, &hub).await {
        // The page may be past hearing it.
        let _ = refuse(&mut socket, &error).await;
    }
    let _ = hub.send(Mail::Event(Event::Left(id))).await;
    // Closing with input unread resets the connection, which can wipe out the refusal.
    time::sleep(LINGER).await;
}

pub async fn refuse(socket: &mut WebSocket, error: &anyhow::Error) -> Result<()> {
    send(socket, Message::text(Answer::refusal(error).to_json())).await
}

async fn send(socket: &mut WebSocket, message: Message) -> Result<()> {
    Ok(time::timeout(SILENCE, socket.send(message)).await??)
}

async fn relay(
    socket: &mut WebSocket,
    id: ClientId,
    max_bytes: usize,
    hub: &mpsc::Sender<Mail>,
) -> Result<()> {
    let tell_hub =
        async |event| hub.send(event).await.map_err(|_| anyhow!("the server is stopping"));
    let (sender, mut outbox) = mpsc::channel(OUTBOX_MESSAGES);
    tell_hub(Mail::Connected(id, sender)).await?;
    let (mut pings, mut heard, mut credit) = (time::interval(PING_INTERVAL), Instant::now(), BURST);
    loop {
        tokio::select! {
            incoming = socket.recv() => {
                let Some(incoming) = incoming else { return Ok(()) };
                let limit = max_bytes >> 20;
                let message = incoming.with_context(|| format!("a message must be well formed, and at most {limit} MB"))?;
                credit = (credit + RATE * heard.elapsed().as_secs_f32()).min(BURST) - 1.0;
                heard = Instant::now();
                ensure!(credit >= 0.0, "too many messages: the limit is {RATE} a second");
                match parse(message) {
                    Ok(Some(request)) => tell_hub(Mail::Event(Event::Asked(id, request.into()))).await?,
                    Ok(None) => {}
                    Err(error) => refuse(socket, &error).await?,
                }
            }
            Some(message) = outbox.recv() => {
                // The hub drops what does not fit, so a page that has fallen this far behind must start again.
                ensure!(outbox.len() + 1 < OUTBOX_MESSAGES, "the page is not keeping up");
                send(socket, Message::Text(message)).await?;
            }
            _ = pings.tick() => {
                ensure!(heard.elapsed() < SILENCE, "the page has gone silent");
                send(socket, Message::Ping(Default::default())).await?;
            }
        }
    }
}

fn parse(message: Message) -> Result<Option<Request>> {
    match message {
        Message::Text(text) if text.len() > MAX_REQUEST_BYTES => {
            bail!("a request may have at most {MAX_REQUEST_BYTES} bytes")
        }
        Message::Text(text) => {
            serde_json::from_str(&text).map(Some).context("the request is malformed")
        }
        Message::Binary(bytes) => Ok(Some(Request::Load(bytes.into()))),
        Message::Ping(_) | Message::Pong(_) | Message::Close(_) => Ok(None),
    }
}
