/** A confined program's only way out: it connects to the hosts that are allowed, and no others. */
import { Buffer } from "node:buffer";
import { connect, createServer, type Server, type Socket } from "node:net";
import { host } from "../../host/mod.ts";
import { fitsPattern, type Sandbox } from "./sandbox.ts";

const MAX_HEAD_BYTES = 64 * 1024;
const WEB_PORTS = [80, 443];
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;

interface Address {
  name: string;
  port: number;
}

/** The ports of this machine that `network` opens. */
export function openPorts(network: readonly string[]): number[] {
  const ports = network.map(readRule).filter(({ name }) => LOOPBACK.test(name));
  return [...new Set(ports.flatMap(({ port }) => port ?? []))];
}

/** The entry of `network` that allows this URL, if it is one. */
export function ruleFor(url: string): string | undefined {
  const address = addressOf(url);
  return address && ruleText(address);
}

export class Proxy {
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();

  constructor(private readonly sandbox: Pick<Sandbox, "network" | "onRefusal">) {}

  /** Serves as an HTTP proxy, on a socket file or on a port of loopback. */
  listen(place: string | number): void {
    this.#serve(place, (client) => readHead(client, (head) => this.#answer(client, head)));
  }

  /** Passes all that reaches the socket file on to a port of this machine. */
  forward(path: string, port: number): void {
    this.#serve(path, (client) => this.#join(client, this.#open({ name: "localhost", port })));
  }

  close(): void {
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #serve(place: string | number, onClient: (client: Socket) => void): void {
    const server = createServer({ allowHalfOpen: true }, (client) => onClient(this.#own(client)));
    // The program then has no network, and says so.
    server.on("error", () => {});
    server.listen(typeof place === "string" ? { path: place } : { host: "127.0.0.1", port: place });
    this.#servers.push(server);
  }

  #answer(client: Socket, head: string): void {
    const [, method, target = "", rest] = /^(\w+) (\S+) ([^]*)/.exec(head) ?? [];
    const isTunnel = method === "CONNECT";
    const address = addressOf(isTunnel ? `http://${target}` : target);
    if (!address) return refuse(client, "400 Bad Request", "This is a proxy.");
    if (!this.#allows(address)) {
      const rule = ruleText(address);
      this.sandbox.onRefusal?.(rule);
      const advice = `The sandbox refused ${rule}. \`network\` in .stepwell/work.yaml allows it.`;
      return refuse(client, "403 Forbidden", advice);
    }
    const upstream = upstreamFor(address);
    const server = this.#open(upstream ? addressOf(upstream.href)! : address);
    // The next request on this connection might be for another host.
    const closing = isTunnel ? rest! : withHeader(rest!, "Connection", "close");
    if (upstream) server.write(`${method} ${target} ${withLogin(closing, upstream)}`, "latin1");
    else if (isTunnel) server.once("connect", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    else server.write(`${method} ${target.replace(/^\w+:\/\/[^/]*\/?/, "/")} ${closing}`, "latin1");
    this.#join(client, server);
  }

  #allows({ name, port }: Address): boolean {
    const isLocal = LOOPBACK.test(name);
    return this.sandbox.network.map(readRule).some((rule) =>
      (isLocal ? LOOPBACK.test(rule.name) : fitsPattern(name, rule.name)) &&
      (rule.port ? rule.port === port : WEB_PORTS.includes(port))
    );
  }

  #open({ name, port }: Address): Socket {
    const options = { port, allowHalfOpen: true, autoSelectFamily: true };
    return this.#own(connect({ host: name.replace(/^\[|\]$/g, ""), ...options }));
  }

  #join(client: Socket, server: Socket): void {
    client.on("close", () => server.destroy()).pipe(server);
    server.on("error", () => client.destroy()).pipe(client);
  }

  #own(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }
}

/** Leaves what follows the head to be read. */
function readHead(client: Socket, onHead: (head: string) => void): void {
  let received = Buffer.alloc(0);
  client.on("data", function onData(chunk: Buffer): void {
    received = Buffer.concat([received, chunk]);
    const end = received.indexOf("\r\n\r\n");
    if (end < 0) return void (received.length > MAX_HEAD_BYTES && client.destroy());
    client.off("data", onData).pause().unshift(received.subarray(end + 4));
    onHead(received.toString("latin1", 0, end + 4));
  });
}

function refuse(client: Socket, status: string, text: string): void {
  const head = `HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: ${text.length + 1}`;
  client.resume().end(`${head}\r\n\r\n${text}\n`);
}

function withHeader(head: string, name: string, value: string): string {
  return head.replace(new RegExp(`^${name}:.*\r\n`, "gim"), "")
    .replace("\r\n", () => `\r\n${name}: ${value}\r\n`);
}

function withLogin(head: string, { username, password }: URL): string {
  if (!username) return head;
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  return withHeader(head, "Proxy-Authorization", `Basic ${login}`);
}

/** The user's own proxy, if this host is behind it. */
function upstreamFor({ name }: Address): URL | undefined {
  const variable = (key: string) => host.env(key.toLowerCase()) || host.env(key) || "";
  const isDirect = LOOPBACK.test(name) ||
    variable("NO_PROXY").split(/[,\s]+/).map((end) => end.replace(/^\*?\./, ""))
      .some((end) => end === "*" || `.${name}`.endsWith(`.${end}`));
  const url = variable("HTTPS_PROXY") || variable("HTTP_PROXY");
  return !isDirect && url.startsWith("http://") && addressOf(url) ? new URL(url) : undefined;
}

function addressOf(url: string): Address | undefined {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) return undefined;
  const { hostname, port, protocol } = new URL(url);
  // The name goes into the report.
  if (!/^[\w.:[\]-]{1,253}$/.test(hostname)) return undefined;
  return { name: hostname, port: Number(port || (protocol === "https:" ? 443 : 80)) };
}

function readRule(rule: string): { name: string; port?: number } {
  const [, name, port] = /^(.*?)(?::(\d+))?$/.exec(rule.toLowerCase())!;
  return { name: name!, port: port ? Number(port) : undefined };
}

function ruleText({ name, port }: Address): string {
  return WEB_PORTS.includes(port) && !LOOPBACK.test(name) ? name : `${name}:${port}`;
}
