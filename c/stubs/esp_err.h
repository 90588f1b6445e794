/* Stands in for ESP-IDF's esp_err.h: the common codes, and a check that aborts. */
#ifndef GG_STUB_ESP_ERR_H
#define GG_STUB_ESP_ERR_H

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef int esp_err_t;

#define ESP_OK 0
#define ESP_FAIL (-1)
#define ESP_ERR_NO_MEM 0x101
#define ESP_ERR_INVALID_ARG 0x102
#define ESP_ERR_INVALID_STATE 0x103
#define ESP_ERR_INVALID_SIZE 0x104
#define ESP_ERR_NOT_FOUND 0x105
#define ESP_ERR_NOT_SUPPORTED 0x106
#define ESP_ERR_TIMEOUT 0x107
#define ESP_ERR_INVALID_RESPONSE 0x108
#define ESP_ERR_INVALID_CRC 0x109
#define ESP_ERR_INVALID_VERSION 0x10A

static inline const char *esp_err_to_name(esp_err_t code)
{
    return code == ESP_OK ? "ESP_OK" : "ESP_FAIL";
}

static inline esp_err_t gg_esp_check(esp_err_t code, const char *call, int fatal)
{
    if (code != ESP_OK) {
        fprintf(stderr, "ESP_ERROR_CHECK: %s gave 0x%x\n", call, (unsigned)code);
        if (fatal) {
            abort();
        }
    }
    return code;
}

#define ESP_ERROR_CHECK(call) ((void)gg_esp_check((call), #call, 1))
#define ESP_ERROR_CHECK_WITHOUT_ABORT(call) gg_esp_check((call), #call, 0)

#ifdef GG_WITHOUT
#include <gg_common.h>
#endif

#endif
