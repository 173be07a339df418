# Writes OUTPUT: a string literal with each reason's meaning, and then each place that gives one.
cmake_minimum_required(VERSION 4.4)
execute_process(COMMAND grep -E "^  k[A-Za-z]+, +//" src/ct/declassify.h
                OUTPUT_VARIABLE meanings COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND grep -rnoE "Reason::k[A-Za-z]+" src --exclude=declassify.* COMMAND sort
                OUTPUT_VARIABLE places COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "R\"text(@meanings@@places@)text\"\n" @ONLY)
