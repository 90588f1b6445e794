/* Stands in for ESP-IDF's esp_log.h. As by default there, debug and verbose lines are dropped. */
#ifndef GG_STUB_ESP_LOG_H
#define GG_STUB_ESP_LOG_H

#include <inttypes.h>
#include <stdio.h>

typedef enum {
    ESP_LOG_NONE,
    ESP_LOG_ERROR,
    ESP_LOG_WARN,
    ESP_LOG_INFO,
    ESP_LOG_DEBUG,
    ESP_LOG_VERBOSE
} esp_log_level_t;

#define ESP_LOG_LEVEL(level, tag, ...)                                                            \
    do {                                                                                          \
        if ((level) <= ESP_LOG_INFO) {                                                            \
            printf("%c %s: ", "NEWIDV"[level], tag);                                              \
            printf(__VA_ARGS__);                                                                  \
            putchar('\n');                                                                        \
        }                                                                                         \
    } while (0)

#define ESP_LOGE(tag, ...) ESP_LOG_LEVEL(ESP_LOG_ERROR, tag, __VA_ARGS__)
#define ESP_LOGW(tag, ...) ESP_LOG_LEVEL(ESP_LOG_WARN, tag, __VA_ARGS__)
#define ESP_LOGI(tag, ...) ESP_LOG_LEVEL(ESP_LOG_INFO, tag, __VA_ARGS__)
#define ESP_LOGD(tag, ...) ESP_LOG_LEVEL(ESP_LOG_DEBUG, tag, __VA_ARGS__)
#define ESP_LOGV(tag, ...) ESP_LOG_LEVEL(ESP_LOG_VERBOSE, tag, __VA_ARGS__)

static inline void esp_log_level_set(const char *tag, esp_log_level_t level)
{
    (void)tag;
    (void)level;
}

static inline uint32_t esp_log_timestamp(void)
{
    return 0;
}

#ifdef GG_WITHOUT
#include <gg_common.h>
#endif

#endif
