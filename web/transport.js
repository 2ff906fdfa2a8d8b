// The way to `tengen play`: a socket that reconnects by itself. The static site has its own file
// of this name.

/** @import { Link } from "./page/hub.js" */

const LONGEST_WAIT_MS = 3000;
const PING_MS = 3000;
/** Unanswered pings. They are counted, not timed, since a page in the background may not run. */
const PATIENCE = 3;

/** @type {WebSocket | undefined} */
let socket;

/** @param {string | Blob} message While the connection is down, nothing is sent. */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(message);
}

/**
 * @param {Link} link
 * @param {number} wait How long to wait, should this attempt fail.
 */
export function connect(link, wait = 200) {
  const own = (socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws"))));
  const ended = new AbortController();
  let unanswered = 0;
  const pings = setInterval(() => (++unanswered > PATIENCE ? retry() : send('{"type":"ping"}')), PING_MS);
  const retry = () => {
    ended.abort();
    clearInterval(pings);
    own.close();
    link.report("offline");
    setTimeout(() => connect(link, Math.min(2 * wait, LONGEST_WAIT_MS)), wait);
  };
  /** @param {MessageEvent<string>} event */
  const hear = ({ data }) => {
    [wait, unanswered] = [200, 0];
    link.receive(data);
  };
  own.addEventListener("open", link.greet, ended);
  own.addEventListener("message", hear, ended);
  own.addEventListener("close", retry, ended);
}
