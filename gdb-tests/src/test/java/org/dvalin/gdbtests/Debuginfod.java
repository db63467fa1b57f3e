package org.dvalin.gdbtests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;

/** A debuginfod server on this machine, for the files of one directory. */
record Debuginfod(Process process, String url) implements AutoCloseable {
    private static final int MAX_POLL_COUNT = 600;

    static Debuginfod startServer(Path directory) throws IOException, InterruptedException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        ProcessBuilder command = new ProcessBuilder(
                        "debuginfod", "-F", "-d", ":memory:", "-p", "" + port, directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // Otherwise the server would forward unknown build ids to upstream servers.
        command.environment().remove("DEBUGINFOD_URLS");
        Debuginfod server = new Debuginfod(command.start(), "http://127.0.0.1:" + port);
        for (int poll = 0; poll < MAX_POLL_COUNT; poll++) {
            if (server.hasIndexedFile()) {
                return server;
            }
            Thread.sleep(100);
        }
        server.close();
        throw new AssertionError("debuginfod found no debug file in " + directory);
    }

    private boolean hasIndexedFile() throws IOException {
        try (InputStream in = URI.create(url + "/metrics").toURL().openStream()) {
            String metrics = new String(in.readAllBytes(), UTF_8);
            return metrics.contains("found_debuginfo_total") && metrics.contains("thread_work_total{role=\"scan\"}");
        } catch (ConnectException notYetListening) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
