import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65534;

const binaries = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : []),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")));

export const postgresNeed = { name: "PostgreSQL", found: binaries !== undefined };

/** Runs `body` with the address of a new server on loopback. */
export async function withPostgres(body: (url: string) => unknown) {
  const data = mkdtempSync(join(tmpdir(), "tfsynth-pg-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(data, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    execFileSync(join(binaries ?? "", program), ["-D", data, ...args], { cwd: data, stdio: "pipe", ...user });

  try {
    run("initdb", "--username=test", "--auth=trust", "--no-locale", "--no-sync");
    const port = await freePort();
    const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`;
    run("pg_ctl", "start", "--wait", "--log", join(data, "log"), "-o", settings);
    try {
      await body(`postgres://test@127.0.0.1:${port}/postgres?sslmode=disable`);
    } finally {
      run("pg_ctl", "stop", "--mode=immediate");
    }
  } finally {
    rmSync(data, { recursive: true, force: true });
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
