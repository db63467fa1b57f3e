@echo off
rem Starts dvalin on Windows. DVALIN_JAVA_OPTS adds options for the JVM, such as -Xmx8g.
rem No variable is expanded inside parentheses, since a path may contain a closing one.
setlocal DisableDelayedExpansion

rem Only PATH is searched. cmd itself would prefer a java.exe in the working directory.
set "DVALIN_JAVA="
for %%j in (java.exe) do set "DVALIN_JAVA=%%~$PATH:j"
if defined JAVA_HOME set "DVALIN_JAVA=%JAVA_HOME%\bin\java.exe"
if not exist "%DVALIN_JAVA%" (
  echo dvalin: no Java found; put Java 17 or later on the path, or set JAVA_HOME 1>&2
  exit /b 1
)

rem The script "dvalin" in this directory has the reasons for these options.
set "DVALIN_OPTIONS=-XX:MaxRAMPercentage=75 -XX:-UsePerfData --enable-native-access=ALL-UNNAMED"
if not "%~1"=="pdb" set "DVALIN_OPTIONS=%DVALIN_OPTIONS% -XX:TieredStopAtLevel=1"

rem The JVM does not start with two collectors, and each of these variables may select one.
set "DVALIN_GC_OPTIONS=-XX:+UseSerialGC -Xmn48m"
for %%v in (JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS DVALIN_JAVA_OPTS) do if defined %%v set "DVALIN_GC_OPTIONS="

"%DVALIN_JAVA%" %DVALIN_OPTIONS% %DVALIN_GC_OPTIONS% -Xlog:disable -Xlog:all=warning:stderr %DVALIN_JAVA_OPTS% -cp "%~dp0..\lib\dvalin-cli.jar" org.dvalin.cli.Main %*
exit /b %ERRORLEVEL%
