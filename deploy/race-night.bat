@echo off
rem Starts racefeedd for race night: open to consoles and PCs on your network,
rem and recording to the folder "recordings" beside this file. A roster.csv
rem beside this file is used too. Any arguments are passed on to racefeedd.
setlocal DisableDelayedExpansion
title racefeedd

if not exist "%~dp0racefeedd.exe" goto missing
if not defined RACEFEEDD_ROSTER if exist "%~dp0roster.csv" set "RACEFEEDD_ROSTER=%~dp0roster.csv"

"%~dp0racefeedd.exe" serve --lan --record "%~dp0recordings" %*
set "status=%errorlevel%"
if "%status%"=="0" exit /b 0
echo.
echo racefeedd has stopped with an error. The reason is above.
pause
exit /b %status%

:missing
echo racefeedd.exe is not beside this file. Extract the whole zip, then try again.
pause
exit /b 1
