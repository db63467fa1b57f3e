package org.dvalin.support;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Map;

/** Copies the owner, mode and user attributes of a file. On a file system without Unix attributes it does nothing. */
final class FileAttributes {
    private static final int PERMISSION_BITS = 0777;
    private static final int MODE_BITS = 07777;

    private FileAttributes() {}

    private static boolean isUnix(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("unix");
    }

    /** Copies the owner and group. This clears the set-id bits and capabilities of {@code target}. */
    static void copyOwner(Path source, Path target) throws IOException {
        if (!isUnix(source) || !isUnix(target)) {
            return;
        }
        for (String id : new String[] {"unix:uid", "unix:gid"}) {
            Object expected = Files.getAttribute(source, id);
            if (!expected.equals(Files.getAttribute(target, id))) {
                Files.setAttribute(target, id, expected);
            }
        }
    }

    /** Copies the permissions, and the set-id bits only if they grant the rights of the same owner and group. */
    static void copyMode(Path source, Path target) throws IOException {
        if (!isUnix(source) || !isUnix(target)) {
            return;
        }
        Map<String, Object> owner = Files.readAttributes(source, "unix:uid,gid");
        int mask = owner.equals(Files.readAttributes(target, "unix:uid,gid")) ? MODE_BITS : PERMISSION_BITS;
        Files.setAttribute(target, "unix:mode", (int) Files.getAttribute(source, "unix:mode") & mask);
    }

    /** Copies the extended attributes of the {@code user} namespace, the only one that the JDK exposes. */
    static void copyUserAttributes(Path source, Path target) throws IOException {
        UserDefinedFileAttributeView from = Files.getFileAttributeView(source, UserDefinedFileAttributeView.class);
        if (from == null || !Files.getFileStore(source).supportsFileAttributeView("user")) {
            return;
        }
        for (String name : from.list()) {
            ByteBuffer value = ByteBuffer.allocate(from.size(name));
            from.read(name, value);
            Files.setAttribute(target, "user:" + name, value.flip());
        }
    }
}
