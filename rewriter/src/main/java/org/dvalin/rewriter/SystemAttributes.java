package org.dvalin.rewriter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.LastErrorException;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Copies the Linux extended attributes that the JDK cannot access: file capabilities, access control lists and security
 * labels. See xattr(7).
 */
final class SystemAttributes {
    /** {@code XATTR_SIZE_MAX} and {@code XATTR_LIST_MAX}. */
    private static final int MAX_SIZE = 1 << 16;

    private static final int ENOTSUP = 95;
    private static final String ACCESS_CONTROL_LIST = "system.posix_acl_access";
    /** These hash the old content, so a copy would mark the new file as corrupt. */
    private static final Set<String> CONTENT_HASHES = Set.of("security.ima", "security.evm");

    private SystemAttributes() {}

    static void copy(Path source, Path target) throws IOException {
        if (!Platform.isLinux() || !source.getFileSystem().equals(FileSystems.getDefault())) {
            return;
        }
        String targetName = target.toString();
        try {
            Map<String, byte[]> expected = readAttributes(source.toString());
            Map<String, byte[]> actual = readAttributes(targetName);
            expected.forEach((name, value) -> {
                // An inherited label is usually the same, and setting one may need a privilege.
                if (!Arrays.equals(value, actual.get(name))) {
                    Libc.setxattr(targetName, name, value, value.length, 0);
                }
            });
            // The directory's default ACL could grant access that the original file does not.
            if (actual.containsKey(ACCESS_CONTROL_LIST) && !expected.containsKey(ACCESS_CONTROL_LIST)) {
                Libc.removexattr(targetName, ACCESS_CONTROL_LIST);
            }
        } catch (LastErrorException e) {
            throw new FileSystemException(targetName, null, Libc.strerror(e.getErrorCode()));
        } catch (LinkageError e) {
            throw new FileSystemException(targetName, null, "cannot load JNA: " + e.getMessage());
        }
    }

    private static Map<String, byte[]> readAttributes(String file) {
        Map<String, byte[]> attributes = new HashMap<>();
        byte[] buffer = new byte[MAX_SIZE];
        String names;
        try {
            names = new String(buffer, 0, (int) Libc.listxattr(file, buffer, buffer.length), UTF_8);
        } catch (LastErrorException e) {
            if (e.getErrorCode() == ENOTSUP) {
                return attributes;
            }
            throw e;
        }
        for (String name : names.split("\0", -1)) {
            if (!name.isEmpty() && !name.startsWith("user.") && !CONTENT_HASHES.contains(name)) {
                attributes.put(name, Arrays.copyOf(buffer, (int) Libc.getxattr(file, name, buffer, buffer.length)));
            }
        }
        return attributes;
    }

    /** A separate class, so that other operating systems never load the native library. */
    private static final class Libc {
        static {
            Native.register(Libc.class, Platform.C_LIBRARY_NAME);
        }

        static native long listxattr(String path, byte[] list, long size) throws LastErrorException;

        static native long getxattr(String path, String name, byte[] value, long size) throws LastErrorException;

        static native int setxattr(String path, String name, byte[] value, long size, int flags)
                throws LastErrorException;

        static native int removexattr(String path, String name) throws LastErrorException;

        static native String strerror(int errorNumber);
    }
}
