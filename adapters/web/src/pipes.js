// The browser's three kinds of connection, behind one face that never throws and never waits.

/** Datagrams that may wait for the game. A hidden tab takes none, so the oldest are dropped. */
const MOST_WAITING = 1024;
/** Bytes that may wait in the browser, before the link is told to hold on to its own. */
const MOST_BUFFERED = 64 * 1024;
/** A datagram that has waited this many milliseconds is no longer worth sending. */
const LIFETIME = 100;

class Pipe {
  /** Why it has ended. @type {string | undefined} */
  failure;
  /** @type {Uint8Array[]} */
  waiting = [];
  /** Gives false while there is no room. @type {(datagram: Uint8Array<ArrayBuffer>) => boolean} */
  write = () => false;
  /** @type {() => void} */
  end = () => undefined;

  /** @param {(pipe: Pipe) => Promise<void> | void} open */
  constructor(open) {
    (async () => open(this))().catch((error) => this.fail(error));
  }

  /** @param {unknown} cause */
  fail(cause) {
    this.failure ??= cause instanceof Error ? cause.message : String(cause);
  }

  /** @param {unknown} data */
  take(data) {
    if (this.waiting.length === MOST_WAITING) this.waiting.shift();
    if (data instanceof ArrayBuffer) this.waiting.push(new Uint8Array(data));
    else if (data instanceof Uint8Array) this.waiting.push(data);
  }

  /** @param {Uint8Array<ArrayBuffer>} datagram A view of wasm's memory, which is good only during the call. */
  send(datagram) {
    try {
      return this.failure === undefined && this.write(datagram);
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  /** @param {Uint8Array} buffer */
  receive(buffer) {
    for (let datagram; (datagram = this.waiting.shift());) {
      if (datagram.length > buffer.length) continue;
      buffer.set(datagram);
      return datagram.length;
    }
    return undefined;
  }

  close() {
    this.fail("it was closed");
    this.write = () => false;
    // Closing drops what is still on its way out, and the last of that is the link's goodbye.
    setTimeout(() => this.end(), LIFETIME);
  }
}

/** @param {string} name */
function need(name) {
  if (!Reflect.get(globalThis, name)) throw new Error("this browser does not have it");
}

/**
 * @param {string} url
 * @param {Uint8Array} hashes 32 bytes each
 */
export function webTransport(url, hashes) {
  return new Pipe(async (pipe) => {
    need("WebTransport");
    const pins = Array.from({ length: hashes.length / 32 }, (_, at) => ({
      algorithm: "sha-256",
      value: hashes.slice(32 * at, 32 * at + 32),
    }));
    const session = new WebTransport(url, pins.length > 0 ? { serverCertificateHashes: pins } : {});
    pipe.end = () => session.close();
    session.closed.then(
      () => pipe.fail("the server closed the connection"),
      (error) => pipe.fail(error),
    );
    await session.ready;
    const { datagrams } = session;
    datagrams.outgoingMaxAge = LIFETIME;
    datagrams.outgoingHighWaterMark = 256;
    datagrams.incomingHighWaterMark = MOST_WAITING;
    // The standard has replaced `writable`, and some browsers have only one of the two.
    const { createWritable } = /** @type {{ createWritable?: () => WritableStream }} */ (datagrams);
    const writer = (createWritable?.call(datagrams) ?? datagrams.writable).getWriter();
    pipe.write = (datagram) => {
      if ((writer.desiredSize ?? 0) <= 0) return false;
      writer.write(datagram.slice()).catch((error) => pipe.fail(error));
      return true;
    };
    const reader = datagrams.readable.getReader();
    for (let next; !(next = await reader.read()).done;) pipe.take(next.value);
  });
}

/** @param {string} url Where the offer is posted. */
export function webRtc(url) {
  return new Pipe(async (pipe) => {
    need("RTCPeerConnection");
    const [peer, request] = [new RTCPeerConnection(), new AbortController()];
    pipe.end = () => {
      request.abort();
      peer.close();
    };
    const settings = { negotiated: true, id: 0, ordered: false, maxPacketLifeTime: LIFETIME };
    carry(pipe, peer.createDataChannel("sinew", settings));
    peer.onconnectionstatechange = () => {
      if (peer.connectionState === "failed") pipe.fail("the server's port cannot be reached");
    };
    // The server is ICE-lite, so there is no need to wait for candidates.
    await peer.setLocalDescription();
    const body = peer.localDescription?.sdp ?? "";
    const response = await fetch(url, { method: "POST", body, signal: request.signal });
    if (!response.ok) throw new Error(`the offer was refused with status ${response.status}`);
    await peer.setRemoteDescription({ type: "answer", sdp: await response.text() });
  });
}

/** @param {string} url */
export function webSocket(url) {
  return new Pipe((pipe) => {
    need("WebSocket");
    const socket = new WebSocket(url, ["sinew"]);
    pipe.end = () => socket.close();
    carry(pipe, socket);
  });
}

/**
 * @param {Pipe} pipe
 * @param {WebSocket | RTCDataChannel} channel
 */
function carry(pipe, channel) {
  let hasOpened = false;
  const lose = () => pipe.fail(hasOpened ? "the connection was lost" : "the server cannot be reached");
  channel.binaryType = "arraybuffer";
  channel.onopen = () => (hasOpened = true);
  channel.onmessage = (/** @type {MessageEvent} */ event) => pipe.take(event.data);
  channel.onclose = lose;
  pipe.write = (datagram) => {
    if (!hasOpened) return false;
    // `onclose` waits for the closing handshake, during which a WebSocket drops what it is sent, and logs an error.
    if (channel.readyState !== ("OPEN" in channel ? channel.OPEN : "open")) {
      lose();
      return false;
    }
    if (channel.bufferedAmount > MOST_BUFFERED) return false;
    channel.send(datagram);
    return true;
  };
}
