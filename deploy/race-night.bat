@echo off
rem Starts racefeedd as a double click does, with the same games, drivers and
rem races, but open to consoles, PCs and tablets on your network. A folder
rem "recordings" beside this file is used as the data folder, and a roster.csv
rem and a folder "overlays" there are used too. Any arguments are passed on.
setlocal DisableDelayedExpansion
title racefeedd

if not exist "%~dp0racefeedd.exe" goto missing
if not defined RACEFEEDD_RECORD if exist "%~dp0recordings" set "RACEFEEDD_RECORD=%~dp0recordings"
if not defined RACEFEEDD_ROSTER if exist "%~dp0roster.csv" set "RACEFEEDD_ROSTER=%~dp0roster.csv"
if not defined RACEFEEDD_OVERLAYS if exist "%~dp0overlays" set "RACEFEEDD_OVERLAYS=%~dp0overlays"

"%~dp0racefeedd.exe" serve --lan --open %*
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
